<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="48dp" android:height="48dp" android:viewportWidth="24" android:viewportHeight="24">
    <path android:fillColor="#1F4D38" android:pathData="M7,2h10v3h-10z" />
    <path android:fillColor="#2E6B4F" android:pathData="M8,6h8l3,3v11l-2,2h-10l-2,-2v-11z" />
    <path android:fillColor="#FBF8F1" android:pathData="M8,12h8v6h-8z" />
</vector>
