<TextView xmlns:android="http://schemas.android.com/apk/res/android" android:id="@+id/file" style="@style/Wide"
    android:padding="16dp" android:textAppearance="?android:textAppearanceListItem" />
