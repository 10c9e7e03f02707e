package droidsweep.host.activity;

import android.content.pm.ActivityInfo;
import android.content.res.Resources;
import android.content.res.TypedArray;
import droidsweep.host.packages.AppResources;
import java.util.HashMap;
import java.util.Map;

/** Reads an activity's manifest theme without the app's process, as the system does. */
final class Themes {
    private static final int[] ATTRIBUTES = {android.R.attr.windowIsFloating, android.R.attr.windowIsTranslucent};
    private static final Map<Integer, Boolean> translucent = new HashMap<>();

    private Themes() {}

    static boolean isTranslucent(ActivityInfo info) {
        int style = info.getThemeResource();
        return style != 0 && translucent.computeIfAbsent(style, Themes::read);
    }

    private static boolean read(int style) {
        Resources.Theme theme = AppResources.get().newTheme();
        theme.applyStyle(style, true);
        TypedArray values = theme.obtainStyledAttributes(ATTRIBUTES);
        boolean found = values.getBoolean(0, false) || values.getBoolean(1, false);
        values.recycle();
        return found;
    }
}
