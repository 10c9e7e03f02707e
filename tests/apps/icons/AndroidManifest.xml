<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.example.icons">
  <uses-sdk android:minSdkVersion="24" android:targetSdkVersion="28" />
  <application android:label="Icons">
    <activity android:name="leakcanary.Leaks">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name=".Main" />
    <activity-alias android:name=".Day" android:targetActivity=".Main">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity-alias>
    <activity-alias android:name=".Night" android:targetActivity=".Main" android:enabled="false">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity-alias>
  </application>
</manifest>
