package droidsweep.host.runtime;

import android.util.Log;

/** Android's log. It is dropped unless the property droidsweep.logcat is set, since apps write a lot. */
public final class Logcat {
    public static final boolean ENABLED = Boolean.getBoolean("droidsweep.logcat");

    private Logcat() {}

    static void install() {
        String log = "android.util.Log#";
        Patches.run(log + "println_native", call -> print(call.arg(1), call.arg(2), message(call.arg(3)), null));
        Patches.run(log + "printlns", call -> print(call.arg(1), call.arg(2), call.arg(3), call.arg(4)));
        Patches.replace(log + "isLoggable", call -> call.<Integer>arg(1) >= Log.INFO);
        Patches.skip("com.android.internal.os.RuntimeInit#wtf");
    }

    private static String message(String message) {
        if (message == null) throw PlatformExceptions.mark(new NullPointerException("println needs a message"));
        return message;
    }

    private static void print(int priority, String tag, String message, Throwable thrown) {
        if (!ENABLED) return;
        System.err.println("??VDIWEF".charAt(priority & 7) + "/" + tag + ": " + message);
        if (thrown != null) thrown.printStackTrace();
    }
}
