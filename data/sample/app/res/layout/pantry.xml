<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
    <ListView android:id="@+id/items" style="@style/Rest" android:contentDescription="@string/app_name" />
    <TextView android:id="@+id/empty" style="@style/Empty" android:text="@string/empty_pantry" />
    <LinearLayout style="@style/Bar">
        <Button android:id="@+id/shopping_list" style="@style/Share" android:text="@string/shopping_list" />
        <Button android:id="@+id/add_item" style="@style/Primary" android:text="@string/add_item" />
    </LinearLayout>
</LinearLayout>
