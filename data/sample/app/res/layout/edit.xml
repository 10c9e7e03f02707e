<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
    <ScrollView android:id="@+id/page" style="@style/Rest">
        <LinearLayout style="@style/Column">
            <TextView style="@style/Label" android:labelFor="@+id/name" android:text="@string/name" />
            <EditText android:id="@id/name" style="@style/Wide" android:hint="@string/name"
                android:inputType="textCapSentences" android:maxLength="60" />
            <TextView style="@style/Label" android:labelFor="@+id/quantity" android:text="@string/quantity" />
            <EditText android:id="@id/quantity" style="@style/Wide" android:hint="@string/quantity"
                android:inputType="number" android:maxLength="20" />
            <TextView style="@style/Label" android:labelFor="@+id/notes" android:text="@string/notes" />
            <EditText android:id="@id/notes" style="@style/Wide" android:hint="@string/notes"
                android:inputType="textCapSentences|textMultiLine" android:maxLength="500" android:maxLines="4" />
        </LinearLayout>
    </ScrollView>
    <TextView android:id="@+id/problem" style="@style/Bar" android:accessibilityLiveRegion="polite"
        android:freezesText="true" android:textColor="@color/red" />
    <LinearLayout style="@style/Bar">
        <Button android:id="@+id/cancel" style="@style/Share" android:text="@string/cancel" />
        <Button android:id="@+id/save" style="@style/Primary" android:text="@string/save" />
    </LinearLayout>
</LinearLayout>
