package droidsweep.host.system.storage;

import android.os.FileUriExposedException;
import android.os.StrictMode;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.Reflect;

/**
 * A file:// URI that leaves the app is fatal, unless the app has set a VM policy that lets it. No other rule applies.
 */
public final class FileUris {
    private static final String STRICT_MODE = "android.os.StrictMode#";

    private static volatile StrictMode.VmPolicy policy;

    private FileUris() {}

    public static void install() {
        Patches.run(STRICT_MODE + "setVmPolicy", call -> policy = call.arg(0));
        Patches.replace(STRICT_MODE + "getVmPolicy", call -> policy == null ? call.proceed() : policy);
        Patches.replace(
                STRICT_MODE + "vmFileUriExposureEnabled",
                call -> policy != null
                        && (Reflect.<Integer>get(policy, "mask")
                                        & Reflect.<Integer>get(StrictMode.class, "PENALTY_DEATH_ON_FILE_URI_EXPOSURE"))
                                != 0);
        Patches.run(STRICT_MODE + "onFileUriExposed", call -> {
            throw PlatformExceptions.mark(
                    new FileUriExposedException(call.arg(0) + " exposed beyond app through " + call.arg(1)));
        });
        Events.PROCESS_START.add(() -> StrictMode.initVmDefaults(InstalledApp.applicationInfo()));
    }
}
