<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Column">
    <Button android:id="@+id/add_up" style="@style/Wide" android:text="@string/add_up" android:visibility="gone" />
    <Button android:id="@+id/play" style="@style/Wide" android:text="@string/play" android:visibility="gone" />
    <Button android:id="@+id/count_words" style="@style/Wide" android:text="@string/count_words" android:visibility="gone" />
</LinearLayout>
