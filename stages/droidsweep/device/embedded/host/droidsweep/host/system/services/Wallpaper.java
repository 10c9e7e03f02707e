package droidsweep.host.system.services;

import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Patches;

/** The wallpaper is the default one; setting another is accepted and forgotten. */
public final class Wallpaper {
  private Wallpaper() {}

  public static void install() {
    // Robolectric's shadow names a class of API 36, and cannot be loaded here.
    Patches.useRealCode("android.app.WallpaperManager");
    Binders.service("wallpaper", "android.app.IWallpaperManager")
        .on("isWallpaperSupported isSetWallpaperAllowed", call -> true);
  }
}
