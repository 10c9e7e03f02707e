<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="com.example.pantry">
    <uses-sdk android:minSdkVersion="24" android:targetSdkVersion="35" />

    <application
        android:allowBackup="false"
        android:icon="@drawable/jar"
        android:label="@string/app_name"
        android:supportsRtl="true"
        android:theme="@style/Pantry">

        <activity android:name=".PantryActivity" android:exported="true">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>
        <activity android:name=".DetailActivity" android:label="@string/item" />
        <activity android:name=".EditActivity" android:windowSoftInputMode="stateHidden|adjustResize" />
        <activity
            android:name=".ShoppingActivity"
            android:label="@string/shopping_list"
            android:windowSoftInputMode="stateHidden|adjustResize" />
        <activity
            android:name=".SettingsActivity"
            android:label="@string/settings"
            android:windowSoftInputMode="stateHidden|adjustResize" />
        <activity android:name=".ChooserActivity" android:label="@string/send" />
        <activity android:name=".ToolsActivity" android:label="@string/tools" />
        <activity android:name=".RecipesActivity" android:label="@string/recipes" />
        <activity android:name=".ViewerActivity" />
        <activity android:name=".ArchiveActivity" android:label="@string/cookbook" />
        <activity android:name=".DiaryActivity" android:label="@string/diary" />
        <activity android:name=".AboutActivity" android:label="@string/about" />
    </application>
</manifest>
