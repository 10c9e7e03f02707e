<menu xmlns:android="http://schemas.android.com/apk/res/android">
    <item android:id="@+id/edit" android:showAsAction="always" android:title="@string/edit" />
    <item android:id="@+id/delete" android:showAsAction="always" android:title="@string/delete" />
</menu>
