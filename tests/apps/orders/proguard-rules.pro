# OkHttp is shrunk and renamed, as in a release. The app's own names stay, so that tests can read its stack traces.
-keep,allowshrinking class org.example.orders.** { *; }
-repackageclasses
-allowaccessmodification
-dontwarn **
