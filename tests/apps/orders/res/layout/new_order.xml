<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" android:orientation="vertical"
    android:layout_width="match_parent" android:layout_height="match_parent" android:padding="16dp">
    <EditText android:id="@+id/title" android:layout_width="match_parent" android:layout_height="wrap_content"
        android:hint="What to order" android:inputType="text" />
    <Button android:id="@+id/send" android:layout_width="match_parent" android:layout_height="wrap_content"
        android:text="Send" />
    <TextView android:id="@+id/status" android:layout_width="match_parent" android:layout_height="wrap_content" />
</LinearLayout>
