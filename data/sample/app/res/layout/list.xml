<ListView xmlns:android="http://schemas.android.com/apk/res/android" android:id="@+id/rows" style="@style/Page" />
