<menu xmlns:android="http://schemas.android.com/apk/res/android">
    <item android:id="@+id/edit" android:title="@string/edit" />
    <item android:id="@+id/add_to_list" android:title="@string/add_to_list" />
    <item android:id="@+id/take_photo" android:title="@string/take_photo" />
    <item android:id="@+id/delete" android:title="@string/delete" />
</menu>
