<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="test.system">
  <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="28" />
  <uses-permission android:name="android.permission.ACCESS_FINE_LOCATION" />
  <uses-permission android:name="android.permission.ACCESS_NETWORK_STATE" />
  <uses-permission android:name="android.permission.CAMERA" />
  <uses-permission android:name="android.permission.FOREGROUND_SERVICE" />
  <uses-permission android:name="android.permission.INTERNET" />
  <uses-permission android:name="android.permission.READ_CALENDAR" />
  <uses-permission android:name="android.permission.READ_CALL_LOG" />
  <uses-permission android:name="android.permission.READ_CONTACTS" />
  <uses-permission android:name="android.permission.WRITE_EXTERNAL_STORAGE" />
  <application android:label="System">
    <activity android:name=".Main" android:launchMode="singleTask">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
      <meta-data android:name="android.app.shortcuts" android:resource="@xml/shortcuts" />
    </activity>
    <activity android:name=".Outside$Configure" android:exported="true" />
    <service android:name=".Outside$Rows" android:permission="android.permission.BIND_REMOTEVIEWS" />
    <receiver android:name=".Outside$Provider" android:label="Rows">
      <intent-filter>
        <action android:name="android.appwidget.action.APPWIDGET_UPDATE" />
      </intent-filter>
      <meta-data android:name="android.appwidget.provider" android:resource="@xml/widget" />
    </receiver>
    <service android:name=".Components$Sticky" />
    <service android:name=".Components$Listening" />
    <service android:name=".Components$Queue" />
    <service android:name=".Components$Work" android:permission="android.permission.BIND_JOB_SERVICE" />
    <service android:name=".Identity$Authenticator">
      <intent-filter>
        <action android:name="android.accounts.AccountAuthenticator" />
      </intent-filter>
      <meta-data android:name="android.accounts.AccountAuthenticator" android:resource="@xml/authenticator" />
    </service>
    <receiver android:name=".Components$Declared">
      <intent-filter>
        <action android:name="test.PING" />
      </intent-filter>
    </receiver>
  </application>
</manifest>
