<menu xmlns:android="http://schemas.android.com/apk/res/android">
    <item android:id="@+id/tools" android:showAsAction="always" android:title="@string/tools" />
    <item android:id="@+id/settings" android:title="@string/settings" />
    <item android:id="@+id/about" android:title="@string/about" />
</menu>
