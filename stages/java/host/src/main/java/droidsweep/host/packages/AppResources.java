package droidsweep.host.packages;

import android.content.res.AssetManager;
import android.content.res.Resources;
import android.util.DisplayMetrics;
import droidsweep.host.window.Display;

/** The app's resources as the system reads them, with no need for its process. */
public final class AppResources {
    private static Resources resources;

    private AppResources() {}

    @SuppressWarnings("deprecation") // there is no context to get resources from
    public static synchronized Resources get() {
        if (resources == null) {
            AssetManager assets = new AssetManager();
            assets.addAssetPath(InstalledApp.manifest().applicationInfo.sourceDir);
            DisplayMetrics metrics = new DisplayMetrics();
            metrics.setToDefaults();
            resources = new Resources(assets, metrics, Display.configuration());
        }
        return resources;
    }
}
