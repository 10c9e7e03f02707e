<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Wide"
    android:gravity="center_vertical" android:minHeight="64dp" android:padding="16dp">
    <ImageView android:layout_width="28dp" android:layout_height="28dp" android:layout_marginEnd="16dp"
        android:importantForAccessibility="no" android:src="@drawable/jar" />
    <TextView android:id="@+id/name" style="@style/Share" android:ellipsize="end" android:maxLines="1"
        android:textAppearance="?android:textAppearanceListItem" />
    <TextView android:id="@+id/quantity" android:layout_width="wrap_content" android:layout_height="wrap_content" />
</LinearLayout>
