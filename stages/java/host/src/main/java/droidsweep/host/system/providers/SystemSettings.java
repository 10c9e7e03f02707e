package droidsweep.host.system.providers;

import android.net.Uri;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.PersistentState;
import droidsweep.host.system.permissions.Permissions;
import java.util.HashMap;

/** The tables of android.provider.Settings. A key is "table/name". */
final class SystemSettings {
    private static final String DEFAULTS = """
      secure/android_id=5f3c9a1e7b2d4c60 secure/location_mode=3 secure/location_providers_allowed=gps,network
      secure/default_input_method=com.android.inputmethod.latin/.LatinIME secure/accessibility_enabled=0
      secure/user_setup_complete=1 secure/install_non_market_apps=1 global/airplane_mode_on=0 global/auto_time=1
      global/auto_time_zone=1 global/device_provisioned=1 global/device_name=Phone global/adb_enabled=0
      global/always_finish_activities=0 global/boot_count=1 global/zen_mode=0 global/animator_duration_scale=0
      global/transition_animation_scale=0 global/window_animation_scale=0 system/screen_brightness=128
      system/screen_brightness_mode=0 system/screen_off_timeout=60000 system/accelerometer_rotation=1
      system/user_rotation=0 system/haptic_feedback_enabled=1 system/sound_effects_enabled=1
      system/vibrate_when_ringing=0 system/ringtone=@ system/notification_sound=@ system/alarm_alert=@""";

    static final PersistentState<HashMap<String, String>> values =
            new PersistentState<>("settings", SystemSettings::defaults);

    private SystemSettings() {}

    static void install() {
        String settings = "android.provider.Settings$";
        Patches.useRealCode(settings + "System", settings + "Secure", settings + "Global");
        Patches.replace(
                settings + "NameValueCache#getStringForUser",
                call -> values.get().get(key(call)));
        Patches.replace(settings + "NameValueCache#putStringForUser", call -> {
            String key = key(call);
            Permissions.enforce(
                    "writing to settings", key.startsWith("system/") ? "WRITE_SETTINGS" : "WRITE_SECURE_SETTINGS");
            values.change(all -> all.put(key, call.arg(2)));
            ContentObservers.changed(Uri.parse("content://settings/" + key));
            return true;
        });
    }

    private static String key(Call call) {
        return Reflect.<Uri>get(call.self(), "mUri").getLastPathSegment() + "/" + call.arg(1);
    }

    private static HashMap<String, String> defaults() {
        HashMap<String, String> defaults = new HashMap<>();
        for (String setting : DEFAULTS.split("\\s+")) {
            String[] parts = setting.split("=");
            defaults.put(parts[0], parts[1].equals("@") ? MediaProvider.TONE.toString() : parts[1]);
        }
        return defaults;
    }
}
