package droidsweep.host.jni;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.charset.StandardCharsets;

/** Calls into this machine's C library, through JNA. Pointers are longs. */
final class Glibc {
    private static final int RTLD_NOW = 2;

    static {
        System.setProperty("jna.tmpdir", System.getProperty("java.io.tmpdir"));
        System.setProperty("jna.platform.library.path", ""); // or JNA would run ldconfig
    }

    private static final NativeLibrary PROCESS = NativeLibrary.getProcess();
    private static final long[] LIBRARIES = {open("libc.so.6"), open("libm.so.6"), open("libz.so.1")};

    private Glibc() {}

    static Function function(String name) {
        return PROCESS.getFunction(name);
    }

    static long call(String name, Object... arguments) {
        return function(name).invokeLong(arguments);
    }

    /** The handle, or 0. */
    static long open(String path) {
        return call("dlopen", terminated(path), RTLD_NOW);
    }

    /** The address, or 0. */
    static long find(long library, String name) {
        return call("dlsym", library, terminated(name));
    }

    /** The address in the C, maths or compression library, or 0. */
    static long find(String name) {
        for (long library : LIBRARIES) {
            long address = library == 0 ? 0 : find(library, name);
            if (address != 0) return address;
        }
        return 0;
    }

    static String string(long address) {
        return address == 0 ? "" : new Pointer(address).getString(0);
    }

    /** JNA starts a thread to free the strings that it converts itself. */
    static byte[] terminated(String text) {
        return (text + "\0").getBytes(StandardCharsets.UTF_8);
    }

    /** A copy that is never freed unless the caller does it. */
    static long copy(byte[] bytes) {
        long address = call("malloc", (long) bytes.length);
        new Pointer(address).write(0, bytes, 0, bytes.length);
        return address;
    }
}
