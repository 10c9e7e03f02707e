package droidsweep.host.jni;

import android.os.Build;
import android.os.SystemProperties;
import android.util.Log;
import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.Pointer;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.runtime.ProcessExit;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Android's C library, for x86-64. Most of it is glibc's, whose structures are the same there. This is the rest. */
final class Bionic {
    /** A C function whose arguments are integers or pointers. It ignores the registers that it does not need. */
    public interface Shim extends Callback {
        long invoke(long a, long b, long c, long d, long e, long f);
    }

    interface Body {
        long run(long[] arguments);
    }

    private static final Map<String, String> ALIASES = Map.of(
            "__errno", "__errno_location",
            "__get_h_errno", "__h_errno_location",
            "strerror_r", "__xpg_strerror_r",
            "__gnu_strerror_r", "strerror_r",
            "setjmp", "_setjmp",
            "sigsetjmp", "_setjmp",
            "longjmp", "_longjmp",
            "siglongjmp", "_longjmp");
    /** A fortified function takes its buffer's size last, except in the printf family, where glibc's is the same. */
    private static final Pattern FORTIFIED = Pattern.compile("__(?!\\w*printf)(\\w+)_chk2?");
    /** These succeed and do nothing. The JVM needs its signal handlers, which a native crash reporter would replace. */
    private static final String IDLE =
            "sigaction sigaction64 signal bsd_signal sigaltstack sigprocmask pthread_sigmask "
                    + "sigemptyset sigfillset openlog closelog syslog dlclose gethostbyname __system_property_find "
                    + "__android_log_is_loggable ATrace_isEnabled ATrace_beginSection ATrace_endSection";

    private static final String FATAL =
            "abort exit _exit raise __assert __assert2 __stack_chk_fail __android_log_assert";
    /** From bionic's numbers to glibc's: clock ticks, open files, the page size twice, and memory twice. */
    private static final Map<Integer, Integer> SYSCONF = Map.of(6, 2, 11, 4, 39, 30, 40, 30, 98, 85, 99, 86);

    private static final List<Integer> SYSCONF_PROCESSORS = List.of(96, 97);
    private static final int PROCESSORS = 4;
    private static final int EAI_NODATA = 7;
    private static final int FILE_SIZE = 152;
    private static final int PROP_VALUE_MAX = 92;

    /** JNA frees the code of a callback that nobody holds. */
    private static final List<Shim> shims = new ArrayList<>();

    private static final Map<String, Long> own = new HashMap<>();

    /** Whether a thread was started, or is stuck, in native code. Only the JVM's end stops it. */
    static volatile boolean leavesThreads;

    static {
        for (String name : IDLE.split(" ")) define(name, arguments -> 0);
        for (String name : FATAL.split(" ")) define(name, arguments -> end("its native code called " + name));
        for (String name : List.of("write", "print", "vprint")) define("__android_log_" + name, Bionic::log);
        define("android_set_abort_message", arguments -> Log.e("libc", Glibc.string(arguments[0])));
        define("android_get_device_api_level", arguments -> Build.VERSION.SDK_INT);
        define("__system_property_get", Bionic::property);
        define("sysconf", arguments -> sysconf((int) arguments[0]));
        define("getaddrinfo", arguments -> EAI_NODATA);
        define("dlopen", arguments -> Libraries.openForNativeCode(Glibc.string(arguments[0])));
        define("dlsym", arguments -> arguments[0] == 0 ? 0 : Glibc.find(arguments[0], Glibc.string(arguments[1])));
        define("pthread_create", arguments -> {
            leavesThreads = true;
            return Glibc.call("pthread_create", arguments[0], arguments[1], arguments[2], arguments[3]);
        });
        define("FD_SET", arguments -> descriptorBit(arguments, true));
        define("FD_CLR", arguments -> descriptorBit(arguments, false));
        define(
                "FD_ISSET",
                arguments -> new Pointer(arguments[1]).getByte((int) arguments[0] / 8) >> (arguments[0] & 7) & 1);
        // A Date is virtual on the app's threads, and real on those that native code starts.
        define("time", arguments -> store(arguments[0], new Date().getTime() / 1000));
        define("gettimeofday", arguments -> {
            long millis = new Date().getTime();
            if (arguments[0] != 0)
                new Pointer(arguments[0]).write(0, new long[] {millis / 1000, millis % 1000 * 1000}, 0, 2);
            return 0;
        });
        // Before API 23, stderr is the third element of this array.
        own.put("__sF", Glibc.find("_IO_2_1_stderr_") - 2 * FILE_SIZE);
        own.put("_ctype_", Glibc.copy(new byte[Long.BYTES]));
        store(own.get("_ctype_"), Glibc.copy(characterClasses()));
        Loopers.define();
    }

    private Bionic() {}

    /** 0 if neither has it. */
    static long find(String name) {
        Matcher fortified = FORTIFIED.matcher(name);
        String plain = fortified.matches() ? fortified.group(1) : name;
        return own.containsKey(plain) ? own.get(plain) : Glibc.find(ALIASES.getOrDefault(plain, plain));
    }

    /** A function that the device lacks. The library loads, and only a call of it is a device limit. */
    static long missing(String library, String name) {
        String reason = "its native library " + library + " calls " + name + ", which the embedded device lacks";
        return own.computeIfAbsent(reason, unused -> address(arguments -> end(reason)));
    }

    static void define(String name, Body body) {
        own.put(name, address(body));
    }

    private static long address(Body body) {
        Shim shim = (a, b, c, d, e, f) -> body.run(new long[] {a, b, c, d, e, f});
        shims.add(shim);
        return Pointer.nativeValue(CallbackReference.getFunctionPointer(shim));
    }

    /** Ends the app's process. Nothing can be thrown through native frames, so the thread stays here for good. */
    private static long end(String reason) {
        leavesThreads = true;
        ProcessExit.crash(Thread.currentThread(), new DeviceLimit(reason));
        Object never = new Object();
        synchronized (never) {
            while (true) {
                try {
                    never.wait();
                } catch (InterruptedException ignored) {
                    // The caller is not written to go on.
                }
            }
        }
    }

    /** A format is logged as it is, without its arguments. */
    private static long log(long[] arguments) {
        int priority = Math.max(Log.VERBOSE, Math.min((int) arguments[0], Log.ASSERT));
        return Log.println(priority, Glibc.string(arguments[1]), Glibc.string(arguments[2]));
    }

    private static long property(long[] arguments) {
        byte[] value = Glibc.terminated(SystemProperties.get(Glibc.string(arguments[0]), ""));
        int length = Math.min(value.length, PROP_VALUE_MAX) - 1;
        value[length] = 0;
        new Pointer(arguments[1]).write(0, value, 0, length + 1);
        return length;
    }

    private static long sysconf(int name) {
        if (SYSCONF_PROCESSORS.contains(name)) return PROCESSORS;
        return SYSCONF.containsKey(name) ? Glibc.call("sysconf", SYSCONF.get(name)) : -1;
    }

    private static long descriptorBit(long[] arguments, boolean on) {
        Pointer cell = new Pointer(arguments[1] + (int) arguments[0] / 8);
        int bit = 1 << (arguments[0] & 7);
        cell.setByte(0, (byte) (on ? cell.getByte(0) | bit : cell.getByte(0) & ~bit));
        return 0;
    }

    private static long store(long address, long value) {
        if (address != 0) new Pointer(address).setLong(0, value);
        return value;
    }

    /** The table behind ctype.h, which starts at EOF. Each pattern stands for one bit, the lowest first. */
    private static byte[] characterClasses() {
        String[] classes = {"[A-Z]", "[a-z]", "\\d", "\\s", "\\p{Punct}", "\\p{Cntrl}", "[A-Fa-f]", " "};
        byte[] table = new byte[257];
        for (char character = 0; character < 128; character++) {
            for (int bit = 0; bit < classes.length; bit++) {
                if (String.valueOf(character).matches(classes[bit])) table[character + 1] |= (byte) (1 << bit);
            }
        }
        return table;
    }
}
