<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.example.map">
    <uses-sdk android:minSdkVersion="24" android:targetSdkVersion="35" />
    <application android:label="Map" android:theme="@android:style/Theme.Material.Light.NoActionBar">
        <activity android:name=".MainActivity" android:exported="true">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>
    </application>
</manifest>
