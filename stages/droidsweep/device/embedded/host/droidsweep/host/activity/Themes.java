package droidsweep.host.activity;

import android.content.pm.ActivityInfo;
import android.content.res.AssetManager;
import android.content.res.Resources;
import android.content.res.TypedArray;
import android.util.DisplayMetrics;
import droidsweep.host.window.Display;
import java.util.HashMap;
import java.util.Map;

/** Reads an activity's manifest theme without the app's process, as the system does. */
final class Themes {
  private static final int[] ATTRIBUTES = {android.R.attr.windowIsFloating, android.R.attr.windowIsTranslucent};
  private static final Map<Integer, Boolean> translucent = new HashMap<>();
  private static Resources resources;

  private Themes() {}

  static boolean isTranslucent(ActivityInfo info) {
    int style = info.getThemeResource();
    return style != 0 && translucent.computeIfAbsent(style, key -> read(info, style));
  }

  @SuppressWarnings("deprecation")
  private static boolean read(ActivityInfo info, int style) {
    if (resources == null) {
      AssetManager assets = new AssetManager();
      assets.addAssetPath(info.applicationInfo.sourceDir);
      DisplayMetrics metrics = new DisplayMetrics();
      metrics.setToDefaults();
      resources = new Resources(assets, metrics, Display.configuration());
    }
    Resources.Theme theme = resources.newTheme();
    theme.applyStyle(style, true);
    TypedArray values = theme.obtainStyledAttributes(ATTRIBUTES);
    boolean found = values.getBoolean(0, false) || values.getBoolean(1, false);
    values.recycle();
    return found;
  }
}
