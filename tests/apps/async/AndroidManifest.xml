<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.example.async">
    <uses-sdk android:minSdkVersion="24" android:targetSdkVersion="35" />

    <application android:label="Async" android:theme="@android:style/Theme.Material.Light.NoActionBar">
        <activity android:name=".Main" android:exported="true">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>
        <activity android:name=".Second" />
        <activity android:name=".Constructs" android:exported="true" />
        <activity android:name=".Guarded" android:configChanges="orientation|screenSize" android:exported="true" />
        <activity android:name=".Coroutines" android:exported="true" />
        <activity android:name=".NeverStarted" />
        <service android:name=".Constructs$Upload" />
    </application>
</manifest>
