package droidsweep.host.system.common;

import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Framework;

/** Android applies a behaviour change only if the device's API level and the app's target SDK have both reached it. */
public final class ApiLevels {
    private ApiLevels() {}

    public static boolean both(int level) {
        return Framework.API >= level && InstalledApp.targetSdk() >= level;
    }
}
