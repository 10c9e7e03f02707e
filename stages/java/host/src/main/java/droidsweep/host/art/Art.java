package droidsweep.host.art;

import droidsweep.host.jni.Libraries;
import java.util.List;

/** Makes the JVM and its class library behave, towards the app's code, as ART and libcore do. */
public final class Art {
    /** For {@link droidsweep.host.loading.AppCode}. */
    public static final List<Class<?>> HOOKS = List.of(
            AndroidxNatives.class,
            AppDex.class,
            Crypto.class,
            DatePatterns.class,
            FileAccess.class,
            Globals.class,
            IdentityHashes.class,
            ListIterators.class,
            NativeLibraries.class,
            NewerMethods.class,
            OlderBehaviour.class,
            Processes.class,
            Randomness.class,
            Randomness.Local.class,
            Randomness.Secure.class,
            Reflection.class,
            Regex.class,
            RegexReplacement.class,
            SystemCalls.class,
            SystemValues.class,
            ThreadPools.class,
            Time.class,
            XmlParsers.class);

    static volatile int deviceSdk;
    private static volatile int targetSdk;

    private Art() {}

    /** Once per JVM, with the API level of the device and the one that the app targets. */
    public static void install(int deviceSdk, int targetSdk) {
        Art.deviceSdk = deviceSdk;
        Art.targetSdk = targetSdk;
        Reflection.openJdk();
    }

    /** Called before each process of the app starts, with a seed that no earlier one on the same data has had. */
    public static void reset(long seed) {
        AndroidxNatives.reset();
        Crypto.reset();
        Globals.reset();
        IdentityHashes.reset();
        Libraries.reset();
        Processes.reset();
        Randomness.reset(seed);
        SystemValues.reset();
    }

    /** Whether a change that came with this API level applies: the device has it, and the app targets it. */
    static boolean behavesAs(int sdk) {
        return Math.min(deviceSdk, targetSdk) >= sdk;
    }
}
