<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" android:orientation="vertical"
    android:layout_width="match_parent" android:layout_height="match_parent" android:padding="16dp">
    <Button android:id="@+id/add" android:layout_width="match_parent" android:layout_height="wrap_content"
        android:text="New order" />
    <Button android:id="@+id/refresh" android:layout_width="match_parent" android:layout_height="wrap_content"
        android:text="Refresh" />
    <ProgressBar android:id="@+id/loading" android:layout_width="match_parent" android:layout_height="wrap_content" />
    <TextView android:id="@+id/status" android:layout_width="match_parent" android:layout_height="wrap_content" />
    <ListView android:id="@+id/orders" android:layout_width="match_parent" android:layout_height="wrap_content" />
</LinearLayout>
