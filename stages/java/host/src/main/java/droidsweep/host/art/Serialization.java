package droidsweep.host.art;

import droidsweep.host.loading.AppLoader;
import droidsweep.host.runtime.Patches;

/**
 * An object stream that is given no class loader takes that of the nearest caller outside the platform. On a phone
 * that passes over the framework and finds the app; the JVM would stop at the framework.
 */
public final class Serialization {
    private Serialization() {}

    public static void install() {
        for (String method : new String[] {"readSerializable", "readSerializableInternal"}) {
            Patches.replace("android.os.Parcel#" + method, call -> {
                if (call.args().length > 0 && call.arg(0) == null) call.args()[0] = AppLoader.current();
                return call.proceed();
            });
        }
    }
}
