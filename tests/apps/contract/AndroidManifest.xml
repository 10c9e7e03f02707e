<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="com.example.contract"
    android:versionCode="1" android:versionName="1">
  <uses-sdk android:minSdkVersion="24" android:targetSdkVersion="34" />
  <application android:label="Contract" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Home" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name=".Widgets" />
    <activity android:name=".Rows" />
    <activity android:name=".Faults" />
    <activity android:name=".Work" />
    <activity android:name=".Stack" />
    <activity android:name=".Stack$Plain" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.VIEW" />
        <category android:name="android.intent.category.DEFAULT" />
        <category android:name="android.intent.category.BROWSABLE" />
        <data android:scheme="contract" />
      </intent-filter>
    </activity>
    <activity android:name=".Stack$Top" android:launchMode="singleTop" />
    <activity android:name=".Stack$Single" android:launchMode="singleTask" />
    <activity android:name=".Stack$Glass" android:theme="@android:style/Theme.Material.Light.Dialog" />
    <activity android:name=".Stack$Upright" android:screenOrientation="portrait" />
    <activity android:name=".Stack$Flexible"
        android:configChanges="orientation|screenSize|screenLayout|smallestScreenSize" />
  </application>
</manifest>
