<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.example.orders">
    <uses-sdk android:minSdkVersion="24" android:targetSdkVersion="35" />
    <uses-permission android:name="android.permission.INTERNET" />
    <application android:label="Orders" android:theme="@android:style/Theme.Material.Light.NoActionBar">
        <activity android:name=".LoginActivity" android:exported="true">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>
        <activity android:name=".ListActivity" />
        <activity android:name=".OrderActivity" />
        <activity android:name=".NewOrderActivity" />
    </application>
</manifest>
