package droidsweep.host.input;

import android.os.SystemClock;
import android.view.InputDevice;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import droidsweep.host.activity.Activities;
import droidsweep.host.window.Window;
import droidsweep.host.window.Windows;
import java.util.Map;

/** Hardware keys, by the names of droidsweep.gui.actions.Key. */
public final class Keys {
    private static final Map<String, Integer> CODES = Map.ofEntries(
            Map.entry("back", KeyEvent.KEYCODE_BACK),
            Map.entry("menu", KeyEvent.KEYCODE_MENU),
            Map.entry("enter", KeyEvent.KEYCODE_ENTER),
            Map.entry("tab", KeyEvent.KEYCODE_TAB),
            Map.entry("backspace", KeyEvent.KEYCODE_DEL),
            Map.entry("search", KeyEvent.KEYCODE_SEARCH),
            Map.entry("volume-up", KeyEvent.KEYCODE_VOLUME_UP),
            Map.entry("volume-down", KeyEvent.KEYCODE_VOLUME_DOWN),
            Map.entry("dpad-up", KeyEvent.KEYCODE_DPAD_UP),
            Map.entry("dpad-down", KeyEvent.KEYCODE_DPAD_DOWN),
            Map.entry("dpad-left", KeyEvent.KEYCODE_DPAD_LEFT),
            Map.entry("dpad-right", KeyEvent.KEYCODE_DPAD_RIGHT),
            Map.entry("dpad-center", KeyEvent.KEYCODE_DPAD_CENTER));

    private Keys() {}

    public static void press(String key) {
        if (key.equals("home")) {
            Activities.goHome();
        } else if (Activities.foreign() != null) {
            if (key.equals("back")) Activities.foreign().back();
        } else if (!key.equals("enter") || !Keyboard.pressAction()) {
            send(CODES.get(key));
        }
    }

    static void send(int code) {
        Window window = Windows.front();
        long now = SystemClock.uptimeMillis();
        for (int action : new int[] {KeyEvent.ACTION_DOWN, KeyEvent.ACTION_UP}) {
            Finger.deliver(
                    window,
                    new KeyEvent(
                            now,
                            now,
                            action,
                            code,
                            0,
                            0,
                            KeyCharacterMap.VIRTUAL_KEYBOARD,
                            0,
                            KeyEvent.FLAG_FROM_SYSTEM,
                            InputDevice.SOURCE_KEYBOARD));
        }
    }
}
