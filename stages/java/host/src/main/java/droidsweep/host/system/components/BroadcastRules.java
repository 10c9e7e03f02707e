package droidsweep.host.system.components;

import android.app.DownloadManager;
import android.content.Context;
import android.content.Intent;
import android.content.IntentFilter;
import android.net.ConnectivityManager;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.system.common.ApiLevels;
import java.util.Set;

/** Who may send, register for and receive a broadcast. */
final class BroadcastRules {
    /** The protected broadcasts, which only the system may send, that apps are known to send. */
    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static final Set<String> PROTECTED = Set.of(
            Intent.ACTION_MEDIA_MOUNTED,
            Intent.ACTION_BOOT_COMPLETED,
            Intent.ACTION_AIRPLANE_MODE_CHANGED,
            Intent.ACTION_BATTERY_CHANGED,
            Intent.ACTION_SCREEN_OFF,
            Intent.ACTION_SCREEN_ON,
            Intent.ACTION_TIME_TICK,
            Intent.ACTION_TIME_CHANGED,
            Intent.ACTION_TIMEZONE_CHANGED,
            Intent.ACTION_CONFIGURATION_CHANGED,
            Intent.ACTION_LOCALE_CHANGED,
            Intent.ACTION_REBOOT,
            Intent.ACTION_SHUTDOWN,
            ConnectivityManager.CONNECTIVITY_ACTION);

    private BroadcastRules() {}

    static void checkSender(Intent intent) {
        if (intent.getAction() == null || !PROTECTED.contains(intent.getAction())) return;
        throw PlatformExceptions.mark(
                new SecurityException("Permission Denial: not allowed to send broadcast " + intent.getAction()));
    }

    /** Departure: every platform action counts as a protected broadcast, except DOWNLOAD_COMPLETE. */
    static void checkRegistration(IntentFilter filter, int flags) {
        if (!ApiLevels.both(34) || (flags & (Context.RECEIVER_EXPORTED | Context.RECEIVER_NOT_EXPORTED)) != 0) return;
        for (int i = 0; i < filter.countActions(); i++) {
            String action = filter.getAction(i);
            boolean platforms = action.startsWith("android.") || action.startsWith("com.android.");
            if (platforms && !action.equals(DownloadManager.ACTION_DOWNLOAD_COMPLETE)) continue;
            throw PlatformExceptions.mark(new SecurityException(InstalledApp.name() + ": One of RECEIVER_EXPORTED or "
                    + "RECEIVER_NOT_EXPORTED should be specified when a receiver isn't being "
                    + "registered exclusively for system "
                    + "broadcasts"));
        }
    }

    static boolean reachesManifest(Intent intent) {
        if ((intent.getFlags() & Intent.FLAG_RECEIVER_REGISTERED_ONLY) != 0) return false;
        return !ApiLevels.both(26)
                || intent.getComponent() != null
                || intent.getPackage() != null
                || (intent.getFlags() & Intent.FLAG_RECEIVER_INCLUDE_BACKGROUND) != 0;
    }
}
