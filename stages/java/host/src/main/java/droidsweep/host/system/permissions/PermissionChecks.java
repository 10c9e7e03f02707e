package droidsweep.host.system.permissions;

import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.PlatformExceptions;

/** Makes framework calls throw when a permission is missing, and answers queries about special permissions. */
final class PermissionChecks {
    private PermissionChecks() {}

    static void install() {
        guard(
                "android.location.LocationManager",
                "getLastKnownLocation requestLocationUpdates requestSingleUpdate "
                        + "getCurrentLocation addGpsStatusListener registerGnssStatusCallback addProximityAlert",
                "ACCESS_FINE_LOCATION",
                "ACCESS_COARSE_LOCATION");
        guard("android.telephony.TelephonyManager", "getCellLocation getAllCellInfo", "ACCESS_COARSE_LOCATION");
        guard(
                "android.telephony.TelephonyManager",
                "getDeviceId getImei getSubscriberId getSimSerialNumber",
                "READ_PHONE_STATE");
        guard(
                "android.telephony.TelephonyManager",
                "getLine1Number",
                "READ_PHONE_STATE",
                "READ_SMS",
                "READ_PHONE_NUMBERS");
        guard("android.telephony.SmsManager", "sendTextMessage sendMultipartTextMessage", "SEND_SMS");
        guard("android.os.SystemVibrator", "vibrate", "VIBRATE");
        guard("android.os.PowerManager$WakeLock", "acquire", "WAKE_LOCK");
        guard(
                "android.net.wifi.WifiManager",
                "getConnectionInfo getWifiState isWifiEnabled getScanResults",
                "ACCESS_WIFI_STATE");
        Patches.replace("android.hardware.Camera#open", call -> {
            if (!Permissions.has("CAMERA"))
                throw PlatformExceptions.mark(new RuntimeException("Fail to connect to camera service"));
            return call.proceed();
        });
        Patches.replace("android.provider.Settings#canDrawOverlays", call -> Permissions.has("SYSTEM_ALERT_WINDOW"));
        Patches.replace("android.provider.Settings$System#canWrite", call -> Permissions.has("WRITE_SETTINGS"));
        Patches.replace(
                "android.os.Environment#isExternalStorageManager", call -> Permissions.has("MANAGE_EXTERNAL_STORAGE"));
        Binders.packageManager().on("canRequestPackageInstalls", call -> Permissions.has("REQUEST_INSTALL_PACKAGES"));
    }

    private static void guard(String owner, String methods, String... anyOf) {
        for (String method : methods.split(" ")) {
            Patches.replace(owner + "#" + method, call -> {
                Permissions.enforce(method, anyOf);
                return call.proceed();
            });
        }
    }
}
