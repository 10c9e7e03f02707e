<!-- From Android 15 on, a window reaches under the system bars. This frame keeps every page clear of them. -->
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page"
    android:background="@color/dark_green" android:fitsSystemWindows="true">
    <Toolbar android:id="@+id/toolbar" style="@style/Wide" android:background="@color/green"
        android:minHeight="?android:actionBarSize" android:popupTheme="@android:style/ThemeOverlay.Material.Light"
        android:theme="@android:style/ThemeOverlay.Material.Dark.ActionBar" />
    <FrameLayout android:id="@+id/body" style="@style/Rest" android:background="@color/cream" />
</LinearLayout>
