package droidsweep.host.system.services;

import android.content.pm.ConfigurationInfo;
import android.icu.text.DateTimePatternGenerator;
import android.os.Debug;
import droidsweep.host.activity.ActivityService;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Patches;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.util.TempDirectory;

/** Fixed answers for minor system services, where Robolectric returns null or a value that no phone has. */
public final class SimpleServices {
    private static final int OPEN_GL_ES_3 = 0x30000;
    /** Every phone has these, and Robolectric lacks them. Their methods return defaults. */
    private static final Map<String, String> IDLE_SERVICES = Map.of(
            "consumer_ir", "android.hardware.IConsumerIrService",
            "media_projection", "android.media.projection.IMediaProjectionManager",
            "netstats", "android.net.INetworkStatsService",
            "print", "android.print.IPrintManager",
            "isms", "com.android.internal.telephony.ISms",
            "isub", "com.android.internal.telephony.ISub");

    private SimpleServices() {}

    public static void install() {
        Patches.replace("android.app.ActivityManager#staticGetMemoryClass", call -> 192);
        Patches.replace("android.app.ActivityManager#staticGetLargeMemoryClass", call -> 512);
        if (Framework.API < 30) { // Robolectric would hand the skeleton back, and a clock then reads "12m00".
            Patches.replace(
                    "android.text.format.DateFormat#getBestDateTimePattern",
                    call -> DateTimePatternGenerator.getInstance(call.<Locale>arg(0))
                            .getBestPattern(call.arg(1)));
        }
        Patches.useRealCode("android.os.FileObserver"); // its shadow watches files on a thread of its own
        Patches.skip("android.app.AppOpsManager#checkPackage", "android.app.UiModeManager#setNightMode");
        IDLE_SERVICES.forEach(Binders::service);
        Binders.activityManager()
                .on(
                        "getProcessMemoryInfo",
                        call -> Arrays.stream(call.<int[]>arg(0))
                                .mapToObj(pid -> new Debug.MemoryInfo())
                                .toArray(Debug.MemoryInfo[]::new));
        ActivityService.taskManager().on("getDeviceConfigurationInfo", call -> {
            ConfigurationInfo info = new ConfigurationInfo();
            info.reqGlEsVersion = OPEN_GL_ES_3;
            return info;
        });
        // Robolectric keeps pipes and shared memory in files.
        Events.BOOT.add(() -> RuntimeEnvironment.setTempDirectory(new TempDirectory("robolectric")));
    }
}
