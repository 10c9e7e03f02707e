package droidsweep.host.system.common;

import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Framework;

/** A rule of Android's holds if both the device and the app's target are at the level that brought it. */
public final class Levels {
    private Levels() {}

    public static boolean both(int level) {
        return Framework.API >= level && InstalledApp.targetSdk() >= level;
    }
}
