package droidsweep.host.actions;

import android.content.Intent;
import droidsweep.host.activity.Activities;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.components.Broadcasts;
import droidsweep.host.window.Display;
import droidsweep.host.window.Phone;
import java.util.TimeZone;

/** What the user changes in the phone's settings. An empty language or time zone stands for the phone's own. */
final class SettingActions {
    private static String timeZone = Phone.current.timeZone();

    private SettingActions() {}

    static void install() {
        Actions.register(
                "set-dark-mode", request -> Activities.reconfigure(() -> Display.setNight(request.flag("enabled"))));
        Actions.register(
                "set-font-scale",
                request -> Activities.reconfigure(() -> Display.setFontScale(request.number("percent") / 100f)));
        Actions.register("set-locale", request -> setLocale(request.text("locale")));
        Actions.register("set-time-zone", request -> setTimeZone(request.text("time_zone")));
        Events.WIPE.add(() -> timeZone = Phone.current.timeZone());
        Events.PROCESS_START.add(SettingActions::applyTimeZone);
    }

    private static void setLocale(String tag) {
        Activities.reconfigure(() -> Display.setLocale(tag.isEmpty() ? Phone.current.locale() : tag));
        announce(new Intent(Intent.ACTION_LOCALE_CHANGED));
    }

    private static void setTimeZone(String name) {
        timeZone = name.isEmpty() ? Phone.current.timeZone() : name;
        applyTimeZone();
        announce(new Intent(Intent.ACTION_TIMEZONE_CHANGED).putExtra("time-zone", timeZone));
    }

    /** ICU keeps a copy of the default, which Android's own TimeZone drops at this point. */
    private static void applyTimeZone() {
        TimeZone.setDefault(TimeZone.getTimeZone(timeZone));
        Reflect.set(android.icu.util.TimeZone.class, "defaultZone", null);
    }

    /** Both broadcasts also reach the receivers of a manifest. */
    private static void announce(Intent intent) {
        Broadcasts.send(intent.addFlags(Intent.FLAG_RECEIVER_INCLUDE_BACKGROUND));
    }
}
