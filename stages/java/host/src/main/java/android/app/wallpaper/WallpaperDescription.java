package android.app.wallpaper;

/** A class of a later level. Robolectric's shadow of its manager names it, and cannot be linked without it. */
public final class WallpaperDescription {}
