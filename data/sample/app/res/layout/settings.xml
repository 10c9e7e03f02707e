<ScrollView xmlns:android="http://schemas.android.com/apk/res/android" android:id="@+id/page" style="@style/Page">
    <LinearLayout style="@style/Column">
        <Switch android:id="@+id/show_quantities" style="@style/Body" android:minHeight="48dp"
            android:text="@string/show_quantities" />
        <TextView style="@style/Label" android:text="@string/sort_order" />
        <RadioGroup android:id="@+id/sort_order" style="@style/Wide">
            <RadioButton android:id="@+id/by_date" style="@style/Body" android:text="@string/by_date" />
            <RadioButton android:id="@+id/by_name" style="@style/Body" android:text="@string/by_name" />
        </RadioGroup>
        <Button android:id="@+id/restore_examples" style="@style/Wide" android:layout_marginTop="24dp"
            android:text="@string/restore_examples" />
        <TextView android:id="@+id/stocktaking" style="@style/Label" android:labelFor="@+id/month" />
        <EditText android:id="@id/month" style="@style/Wide" android:focusable="false" android:hint="@string/month"
            android:inputType="text" android:longClickable="false" />
        <LinearLayout style="@style/Bar">
            <EditText android:id="@+id/least" style="@style/Share" android:hint="@string/least"
                android:inputType="number" android:maxLength="3" />
            <EditText android:id="@+id/most" style="@style/Share" android:hint="@string/most"
                android:inputType="number" android:maxLength="3" />
            <Button android:id="@+id/check_range" style="@style/Share" android:text="@string/check_range" />
        </LinearLayout>
    </LinearLayout>
</ScrollView>
