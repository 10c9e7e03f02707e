<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" android:orientation="vertical"
    android:layout_width="match_parent" android:layout_height="match_parent" android:padding="16dp">
    <EditText android:id="@+id/server" android:layout_width="match_parent" android:layout_height="wrap_content"
        android:hint="Server" android:inputType="textUri" />
    <EditText android:id="@+id/password" android:layout_width="match_parent" android:layout_height="wrap_content"
        android:hint="Password" android:inputType="textPassword" />
    <Button android:id="@+id/sign_in" android:layout_width="match_parent" android:layout_height="wrap_content"
        android:text="Sign in" />
    <TextView android:id="@+id/status" android:layout_width="match_parent" android:layout_height="wrap_content" />
</LinearLayout>
