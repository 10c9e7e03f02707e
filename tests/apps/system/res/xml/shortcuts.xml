<shortcuts xmlns:android="http://schemas.android.com/apk/res/android">
  <shortcut android:shortcutId="off" android:enabled="false" android:shortcutShortLabel="@string/shortcut">
    <intent android:action="off" android:targetPackage="test.system" android:targetClass="test.system.Main" />
  </shortcut>
  <shortcut android:shortcutId="fresh" android:shortcutShortLabel="@string/shortcut">
    <intent android:action="fresh" android:targetPackage="test.system" android:targetClass="test.system.Main" />
  </shortcut>
</shortcuts>
