package droidsweep.host.window;

import org.json.JSONException;
import org.json.JSONObject;

/** The phone that the last reset asked for, with its screen in pixels. It is set before the wipe. */
public record Phone(int width, int height, String locale, String timeZone, boolean darkMode, float fontScale) {
    public static volatile Phone current = new Phone(720, 1440, "en-US", "UTC", false, 1);

    /** The fields are named as in droidsweep.device.settings. */
    public static Phone of(JSONObject fields) throws JSONException {
        return new Phone(
                fields.getInt("width"),
                fields.getInt("height"),
                fields.getString("locale"),
                fields.getString("time_zone"),
                fields.getBoolean("dark_mode"),
                (float) fields.getDouble("font_scale"));
    }
}
