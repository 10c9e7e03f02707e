package droidsweep.host.jni;

import com.sun.jna.Function;
import com.sun.jna.Pointer;
import droidsweep.host.loading.AppLoader;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.runtime.Reflect;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Loads the app's own native libraries. Each process gets new copies, so that no static state survives. The old ones
 * stay mapped until the JVM ends. See docs/native.md.
 */
public final class Libraries {
    /** As `ABI` in device/embedded/fit.py. */
    private static final boolean RUNS_HERE = System.getProperty("os.name").equals("Linux")
            && System.getProperty("os.arch").equals("amd64");

    private static final String FOLDER = "lib/x86_64/";
    private static final int MAX_LIBRARY_BYTES = 256 << 20;
    private static final long MAX_MAPPED_BYTES = 256 << 20;
    private static final int MAX_COPIES = 200;
    private static final int MAX_DESCRIPTOR = 2048;
    private static final int LOCK_UN = 8;

    private record Copy(long handle, Path file, List<String> exported) {}

    private static final Map<String, Copy> opened = new HashMap<>();
    private static final Set<String> opening = new HashSet<>();
    private static final Set<String> started = new HashSet<>();
    private static long mapped;
    private static volatile int copies;

    private Libraries() {}

    /** As System.load, for the app's class {@code caller}. The APKs' library of that name comes before the file. */
    public static synchronized void load(File file, Class<?> caller) {
        String name = file.getName();
        Copy copy;
        try {
            if (!RUNS_HERE) throw new IOException("that takes Linux on x86-64");
            copy = open(file);
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException | LinkageError failed) {
            String why = failed instanceof IndexOutOfBoundsException ? "it is damaged" : failed.getMessage();
            throw new UnsatisfiedLinkError(DeviceLimit.PREFIX + "it loads the native library " + name + ", but " + why);
        }
        if (!started.add(name)) return;
        NativeMethods.bind(copy.handle, copy.exported, caller.getClassLoader());
        // This runs JNI_OnLoad, in which FindClass must use the caller's loader.
        Reflect.call(Runtime.getRuntime(), "load0", caller, copy.file.toString());
    }

    public static boolean hasLoadedAny() {
        return copies > 0;
    }

    /** Whether ended processes have left threads, or so many copies, that the JVM should be replaced. */
    public static boolean isSpent() {
        return hasLoadedAny() && (Bionic.leavesThreads || copies > MAX_COPIES || mapped > MAX_MAPPED_BYTES);
    }

    /** Called between two processes. The kernel would have released the old one's locks. */
    public static void reset() {
        if (opened.isEmpty()) return;
        for (int descriptor = 0; descriptor < MAX_DESCRIPTOR; descriptor++) Glibc.call("flock", descriptor, LOCK_UN);
        Loopers.forget();
        opened.values().forEach(copy -> {
            copy.file.toFile().delete();
            copy.file.getParent().toFile().delete();
        });
        opened.clear();
        opening.clear();
        started.clear();
    }

    /** As dlopen, which finds only the app's own libraries. */
    static synchronized long openForNativeCode(String path) {
        try {
            return open(new File(new File(path).getName())).handle;
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException missing) {
            return 0;
        }
    }

    private static Copy open(File file) throws IOException {
        String name = file.getName();
        if (opened.containsKey(name)) return opened.get(name);
        Elf elf = new Elf(read(file));
        opening.add(name);
        for (String needed : elf.needed) {
            if (packed(needed) != null && !opening.contains(needed)) open(new File(needed));
        }
        byte[] linked = elf.link((symbol, isWeak) -> resolve(name, elf.needed, symbol, isWeak));
        Path path = Files.write(Files.createTempDirectory("lib").resolve(name), linked);
        long handle = Glibc.open(path.toString());
        if (handle == 0) {
            throw new IOException(Glibc.string(Glibc.call("dlerror")).replace(path + ": ", ""));
        }
        copies++;
        mapped += linked.length;
        opened.put(name, new Copy(handle, path, elf.exported));
        long base = new Pointer(handle).getLong(0); // A handle is a link_map.
        for (int i = 0; i < elf.constructorCount; i++) {
            long constructor = new Pointer(base + elf.constructors).getLong((long) i * Long.BYTES);
            if (constructor != 0 && constructor != -1) {
                Function.getFunction(new Pointer(constructor)).invokeVoid(new Object[0]);
            }
        }
        return opened.get(name);
    }

    private static long resolve(String library, List<String> needed, String symbol, boolean isWeak) {
        for (String name : needed) {
            long address = opened.containsKey(name) ? Glibc.find(opened.get(name).handle, symbol) : 0;
            if (address != 0) return address;
        }
        long address = Bionic.find(symbol);
        return address != 0 || isWeak ? address : Bionic.missing(library, symbol);
    }

    private static byte[] read(File file) throws IOException {
        URL packed = packed(file.getName());
        boolean isOnDisk = file.isAbsolute() && file.isFile();
        if (packed == null && !isOnDisk) throw new IOException("the app has no build of it for x86_64");
        try (InputStream in = packed != null ? packed.openStream() : new FileInputStream(file)) {
            return in.readNBytes(MAX_LIBRARY_BYTES);
        }
    }

    private static URL packed(String name) {
        return AppLoader.current().getResource(FOLDER + name);
    }
}
