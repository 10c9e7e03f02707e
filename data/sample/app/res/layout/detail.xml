<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
    <ScrollView android:id="@+id/page" style="@style/Rest">
        <LinearLayout style="@style/Column">
            <TextView android:id="@+id/name" style="@style/Wide"
                android:textAppearance="@android:style/TextAppearance.Material.Headline" />
            <TextView android:id="@+id/quantity" style="@style/Body" android:textColor="@color/green" />
            <TextView android:id="@+id/notes" style="@style/Body" />
            <LinearLayout style="@style/Body">
                <Button android:id="@+id/use_one" style="@style/Share" android:text="@string/use_one" />
                <Button android:id="@+id/add_one" style="@style/Share" android:text="@string/add_one" />
            </LinearLayout>
        </LinearLayout>
    </ScrollView>
    <LinearLayout style="@style/Bar">
        <Button android:id="@+id/previous" style="@style/Share" android:text="@string/previous" />
        <Button android:id="@+id/next" style="@style/Share" android:text="@string/next" />
    </LinearLayout>
</LinearLayout>
