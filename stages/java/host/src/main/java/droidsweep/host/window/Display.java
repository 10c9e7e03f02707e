package droidsweep.host.window;

import android.app.WindowConfiguration;
import android.content.res.Configuration;
import android.graphics.Rect;
import android.hardware.display.IDisplayManagerCallback;
import android.os.LocaleList;
import android.os.RemoteException;
import android.view.DisplayInfo;
import android.view.Surface;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Reflect;
import java.util.Locale;

/** The screen, and the settings that make up the device's configuration. It has no system bars. */
public final class Display {
    public static final int DENSITY = 320;

    private static final int EVENT_CHANGED = 2;

    private static int rotation;
    private static boolean night;
    private static float fontScale = 1;
    private static Locale locale = Locale.US;
    private static int sequence = 1;
    private static IDisplayManagerCallback listener;

    private Display() {}

    public static void install() {
        Binders.service("display", "android.hardware.display.IDisplayManager")
                .on("getDisplayInfo", call -> call.<Integer>arg(0) == 0 ? info() : null)
                .on("getDisplayIds", call -> new int[] {0})
                .run("registerCallback registerCallbackWithEventMask", call -> listener = call.arg(0));
        Events.PROCESS_END.add(() -> listener = null);
        Events.WIPE.add(() -> {
            rotation = Surface.ROTATION_0;
            night = Phone.current.darkMode();
            fontScale = Phone.current.fontScale();
            locale = Locale.forLanguageTag(Phone.current.locale());
            sequence++;
        });
    }

    public static int rotation() {
        return rotation;
    }

    public static Rect bounds() {
        return rotation % 2 == 0
                ? new Rect(0, 0, Phone.current.width(), Phone.current.height())
                : new Rect(0, 0, Phone.current.height(), Phone.current.width());
    }

    /** Changes with every change of the configuration. */
    public static int sequence() {
        return sequence;
    }

    public static void setRotation(int value) {
        if (rotation == value) return;
        rotation = value;
        sequence++;
        try {
            if (listener != null) listener.onDisplayEvent(0, EVENT_CHANGED);
        } catch (RemoteException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    public static void setNight(boolean value) {
        night = value;
        sequence++;
    }

    public static void setFontScale(float value) {
        fontScale = value;
        sequence++;
    }

    public static void setLocale(String tag) {
        locale = Locale.forLanguageTag(tag);
        sequence++;
    }

    public static Configuration configuration() {
        Rect bounds = bounds();
        Configuration config = new Configuration();
        config.seq = sequence;
        config.setLocales(new LocaleList(locale));
        config.fontScale = fontScale;
        config.densityDpi = DENSITY;
        config.orientation =
                rotation % 2 == 0 ? Configuration.ORIENTATION_PORTRAIT : Configuration.ORIENTATION_LANDSCAPE;
        config.compatScreenWidthDp = config.screenWidthDp = dp(bounds.width());
        config.compatScreenHeightDp = config.screenHeightDp = dp(bounds.height());
        config.compatSmallestScreenWidthDp = config.smallestScreenWidthDp = dp(Phone.current.width());
        int size = Configuration.reduceScreenLayout(
                Configuration.resetScreenLayout(0), dp(Phone.current.height()), dp(Phone.current.width()));
        config.screenLayout |= size & ~Configuration.SCREENLAYOUT_COMPAT_NEEDED | Configuration.SCREENLAYOUT_ROUND_NO;
        config.uiMode = Configuration.UI_MODE_TYPE_NORMAL
                | (night ? Configuration.UI_MODE_NIGHT_YES : Configuration.UI_MODE_NIGHT_NO);
        config.colorMode = Configuration.COLOR_MODE_HDR_NO | Configuration.COLOR_MODE_WIDE_COLOR_GAMUT_NO;
        config.touchscreen = Configuration.TOUCHSCREEN_FINGER;
        config.keyboard = Configuration.KEYBOARD_NOKEYS;
        config.keyboardHidden = Configuration.KEYBOARDHIDDEN_NO;
        config.hardKeyboardHidden = Configuration.HARDKEYBOARDHIDDEN_YES;
        config.navigation = Configuration.NAVIGATION_NONAV;
        config.navigationHidden = Configuration.NAVIGATIONHIDDEN_YES;
        WindowConfiguration window = config.windowConfiguration;
        window.setBounds(bounds);
        window.setAppBounds(bounds);
        window.setWindowingMode(WindowConfiguration.WINDOWING_MODE_FULLSCREEN);
        if (Framework.API >= 31) {
            config.fontWeightAdjustment = 0;
            window.setMaxBounds(bounds);
            window.setRotation(rotation);
            window.setDisplayRotation(rotation);
        }
        return config;
    }

    private static int dp(int pixels) {
        return pixels * 160 / DENSITY;
    }

    private static DisplayInfo info() {
        DisplayInfo info = new DisplayInfo();
        info.name = "Built-in Screen";
        info.uniqueId = "local:0";
        info.type = android.view.Display.TYPE_INTERNAL;
        info.state = android.view.Display.STATE_ON;
        info.rotation = rotation;
        info.appWidth = info.logicalWidth = bounds().width();
        info.appHeight = info.logicalHeight = bounds().height();
        info.smallestNominalAppWidth = info.smallestNominalAppHeight = Phone.current.width();
        info.largestNominalAppWidth = info.largestNominalAppHeight = Phone.current.height();
        info.physicalXDpi = info.physicalYDpi = info.logicalDensityDpi = DENSITY;
        info.modeId = info.defaultModeId = 1;
        info.supportedModes = new android.view.Display.Mode[] {
            new android.view.Display.Mode(1, Phone.current.width(), Phone.current.height(), 60f)
        };
        Reflect.setIfPresent(info, "appsSupportedModes", info.supportedModes);
        return info;
    }
}
