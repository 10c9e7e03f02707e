<appwidget-provider xmlns:android="http://schemas.android.com/apk/res/android" android:minWidth="40dp"
    android:initialLayout="@layout/widget" android:configure="test.system.Outside$Configure" />
