<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" android:orientation="vertical"
    android:layout_width="match_parent" android:layout_height="match_parent">
  <TextView android:id="@+id/title" android:layout_width="match_parent" android:layout_height="wrap_content" />
  <Button android:id="@+id/hidden" android:visibility="gone"
      android:layout_width="match_parent" android:layout_height="wrap_content" />
  <ListView android:id="@+id/list" android:layout_width="match_parent" android:layout_height="match_parent" />
  <TextView android:id="@+id/empty" android:layout_width="match_parent" android:layout_height="wrap_content" />
</LinearLayout>
