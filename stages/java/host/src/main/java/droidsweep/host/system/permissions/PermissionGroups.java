package droidsweep.host.system.permissions;

import droidsweep.host.runtime.Framework;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The platform's permissions that a manifest alone does not grant. Names lack the prefix "android.permission.". */
final class PermissionGroups {
    static final String PREFIX = "android.permission.";

    /** The user grants these on a page of the settings, and no prompt asks for them. */
    static final Set<String> SPECIAL = Set.of(
            "SYSTEM_ALERT_WINDOW",
            "WRITE_SETTINGS",
            "MANAGE_EXTERNAL_STORAGE",
            "SCHEDULE_EXACT_ALARM",
            "REQUEST_INSTALL_PACKAGES",
            "ACCESS_NOTIFICATION_POLICY",
            "PACKAGE_USAGE_STATS");
    /** Only the system's own apps get these. */
    static final Set<String> PRIVILEGED = Set.of(
            "WRITE_SECURE_SETTINGS",
            "INSTALL_PACKAGES",
            "DELETE_PACKAGES",
            "READ_LOGS",
            "DUMP",
            "MODIFY_PHONE_STATE",
            "READ_PRIVILEGED_PHONE_STATE",
            "INTERACT_ACROSS_USERS",
            "INTERACT_ACROSS_USERS_FULL",
            "BIND_APPWIDGET",
            "REBOOT",
            "DEVICE_POWER",
            "MANAGE_DOCUMENTS",
            "WRITE_MEDIA_STORAGE",
            "MEDIA_CONTENT_CONTROL",
            "STATUS_BAR",
            "WRITE_APN_SETTINGS",
            "READ_BLOCKED_NUMBERS");

    private static final Map<String, String> GROUPS = new HashMap<>();

    static {
        group(23, "CALENDAR", "READ_CALENDAR WRITE_CALENDAR");
        group(23, "CALL_LOG", "READ_CALL_LOG WRITE_CALL_LOG PROCESS_OUTGOING_CALLS");
        group(23, "CAMERA", "CAMERA");
        group(23, "CONTACTS", "READ_CONTACTS WRITE_CONTACTS GET_ACCOUNTS");
        group(23, "LOCATION", "ACCESS_FINE_LOCATION ACCESS_COARSE_LOCATION");
        group(23, "MICROPHONE", "RECORD_AUDIO");
        group(23, "PHONE", "READ_PHONE_STATE READ_PHONE_NUMBERS CALL_PHONE ANSWER_PHONE_CALLS USE_SIP");
        group(23, "SENSORS", "BODY_SENSORS");
        group(23, "SMS", "SEND_SMS RECEIVE_SMS READ_SMS RECEIVE_MMS RECEIVE_WAP_PUSH");
        group(23, "STORAGE", "READ_EXTERNAL_STORAGE WRITE_EXTERNAL_STORAGE");
        group(29, "ACTIVITY_RECOGNITION", "ACTIVITY_RECOGNITION");
        group(29, "LOCATION", "ACCESS_BACKGROUND_LOCATION");
        group(
                31,
                "NEARBY_DEVICES",
                "BLUETOOTH_SCAN BLUETOOTH_CONNECT BLUETOOTH_ADVERTISE UWB_RANGING NEARBY_WIFI_DEVICES");
        group(33, "NOTIFICATIONS", "POST_NOTIFICATIONS");
        group(33, "READ_MEDIA_AURAL", "READ_MEDIA_AUDIO");
        group(
                33,
                "READ_MEDIA_VISUAL",
                "READ_MEDIA_IMAGES READ_MEDIA_VIDEO READ_MEDIA_VISUAL_USER_SELECTED ACCESS_MEDIA_LOCATION");
    }

    private PermissionGroups() {}

    /** The group of a runtime permission; null for any other. */
    static String groupOf(String name) {
        return GROUPS.get(name);
    }

    static String shorten(String permission) {
        return permission.startsWith(PREFIX) ? permission.substring(PREFIX.length()) : permission;
    }

    private static void group(int since, String group, String names) {
        if (Framework.API < since) return;
        for (String name : names.split(" ")) GROUPS.put(name, group);
    }
}
