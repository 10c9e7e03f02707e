<account-authenticator xmlns:android="http://schemas.android.com/apk/res/android" android:accountType="test.system" />
