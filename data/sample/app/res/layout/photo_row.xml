<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Column">
    <TextView android:id="@+id/name" style="@style/Wide" android:textAppearance="?android:textAppearanceListItem" />
    <ImageView android:id="@+id/picture" android:layout_width="64dp" android:layout_height="64dp"
        android:contentDescription="@string/photo" android:src="@drawable/jar" />
</LinearLayout>
