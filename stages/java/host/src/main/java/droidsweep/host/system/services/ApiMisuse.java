package droidsweep.host.system.services;

import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.PlatformExceptions;
import java.util.function.Function;

/** Wrong calls for which Robolectric throws as a phone does. Marks those exceptions, so they count as app crashes. */
public final class ApiMisuse {
    private ApiMisuse() {}

    public static void install() {
        for (String lock : new String[] {
            "android.os.PowerManager$WakeLock",
            "android.net.wifi.WifiManager$WifiLock",
            "android.net.wifi.WifiManager$MulticastLock",
        }) {
            refuses(lock, "release", ".* under-locked.*", RuntimeException::new);
        }
        refuses(
                "android.view.MotionEvent",
                "nativeGetAxisValue nativeGetRawAxisValue nativeGetPointerId nativeGetToolType "
                        + "nativeGetPointerCoords nativeGetPointerProperties",
                ".* out of range",
                IllegalArgumentException::new);
        refuses("android.location.Geocoder", "getFromLocation", ".* must be between .*", IllegalArgumentException::new);
        Patches.replace("android.os.ParcelFileDescriptor#open", call -> {
            if (call.arg(0) == null) throw PlatformExceptions.mark(new NullPointerException("file"));
            return call.proceed();
        });
    }

    /** Where the shadow throws with such a message, the app gets a phone's exception. */
    private static void refuses(String owner, String methods, String message, Function<String, RuntimeException> make) {
        for (String method : methods.split(" ")) {
            Patches.replace(owner + "#" + method, call -> {
                try {
                    return call.proceed();
                } catch (RuntimeException refused) {
                    if (!String.valueOf(refused.getMessage()).matches(message)) throw refused;
                    throw PlatformExceptions.mark(make.apply(refused.getMessage()));
                }
            });
        }
    }
}
