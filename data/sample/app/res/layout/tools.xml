<ScrollView xmlns:android="http://schemas.android.com/apk/res/android" android:id="@+id/page" style="@style/Page">
    <LinearLayout style="@style/Column">
        <Button android:id="@+id/count_stock" android:layout_width="match_parent" android:layout_height="wrap_content"
            android:text="@string/count_stock" />
        <Button android:id="@+id/find_scarcest" android:layout_width="match_parent" android:layout_height="wrap_content"
            android:text="@string/find_scarcest" />
        <Button android:id="@+id/inspect" android:layout_width="match_parent" android:layout_height="wrap_content"
            android:text="@string/inspect" />
        <TextView android:id="@+id/count" android:layout_width="wrap_content" android:layout_height="wrap_content"
            android:freezesText="true" />
        <Button android:id="@+id/recipes" style="@style/Wide" android:text="@string/recipes" />
        <Button android:id="@+id/cookbook" style="@style/Wide" android:text="@string/cookbook" />
        <Button android:id="@+id/diary" style="@style/Wide" android:text="@string/diary" />
    </LinearLayout>
</ScrollView>
