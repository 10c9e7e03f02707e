<CheckedTextView xmlns:android="http://schemas.android.com/apk/res/android" android:id="@+id/purchase" style="@style/Wide"
    android:checkMark="?android:listChoiceIndicatorMultiple" android:ellipsize="end" android:gravity="center_vertical"
    android:maxLines="1" android:padding="16dp" android:textAppearance="?android:textAppearanceListItem" />
