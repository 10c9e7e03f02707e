<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
    <LinearLayout style="@style/Bar">
        <EditText android:id="@+id/to_buy" style="@style/Share" android:hint="@string/to_buy"
            android:inputType="textCapSentences" android:maxLength="60" />
        <Button android:id="@+id/add" android:layout_width="wrap_content" android:layout_height="wrap_content"
            android:text="@string/add" />
    </LinearLayout>
    <ListView android:id="@+id/purchases" style="@style/Rest" android:contentDescription="@string/shopping_list" />
    <TextView android:id="@+id/empty" style="@style/Empty" android:text="@string/empty_list" />
    <TextClock android:id="@+id/clock" style="@style/Wide" android:format12Hour="h:mm:ss a"
        android:format24Hour="HH:mm:ss" android:gravity="center" />
    <LinearLayout style="@style/Bar">
        <Button android:id="@+id/clear_list" style="@style/Share" android:text="@string/clear_list" />
        <Button android:id="@+id/send" style="@style/Share" android:text="@string/send" />
        <Button android:id="@+id/check_progress" style="@style/Primary" android:text="@string/check_progress" />
    </LinearLayout>
</LinearLayout>
