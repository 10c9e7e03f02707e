<TextView xmlns:android="http://schemas.android.com/apk/res/android" android:id="@+id/message" style="@style/Page"
    android:gravity="center" android:textSize="16sp" />
