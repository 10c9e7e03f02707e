<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" android:fitsSystemWindows="true"
    android:layout_width="match_parent" android:layout_height="match_parent" android:orientation="vertical">
    <EditText android:id="@+id/word" android:layout_width="match_parent" android:layout_height="wrap_content" />
    <Button android:layout_width="wrap_content" android:layout_height="wrap_content" android:onClick="search"
        android:text="Search" />
    <Button android:id="@+id/unlock" android:layout_width="wrap_content" android:layout_height="wrap_content"
        android:text="Unlock" />
    <Button android:id="@+id/sync" android:layout_width="wrap_content" android:layout_height="wrap_content"
        android:text="Sync" />
    <Button android:id="@+id/remind" android:layout_width="wrap_content" android:layout_height="wrap_content"
        android:text="Remind" />
    <Button android:id="@+id/next" android:layout_width="wrap_content" android:layout_height="wrap_content"
        android:text="Next" />
    <Button android:id="@+id/idle" android:layout_width="wrap_content" android:layout_height="wrap_content"
        android:text="Idle" />
    <Spinner android:id="@+id/format" android:layout_width="wrap_content" android:layout_height="wrap_content" />
    <Button android:id="@+id/export" android:layout_width="wrap_content" android:layout_height="wrap_content"
        android:text="Export" />
    <Button android:layout_width="wrap_content" android:layout_height="wrap_content" android:onClick="save"
        android:text="Save" />
</LinearLayout>
