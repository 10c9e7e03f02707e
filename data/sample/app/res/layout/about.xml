<ScrollView xmlns:android="http://schemas.android.com/apk/res/android" android:id="@+id/page" style="@style/Page">
    <LinearLayout style="@style/Column">
        <ImageView android:layout_width="match_parent" android:layout_height="96dp"
            android:importantForAccessibility="no" android:src="@drawable/jar" />
        <TextView android:id="@+id/about_text" style="@style/Body" android:gravity="center"
            android:text="@string/about_text" />
        <TextView android:id="@+id/item_count" style="@style/Body" android:gravity="center" />
    </LinearLayout>
</ScrollView>
