package droidsweep.host.art;

import droidsweep.host.jni.Libraries;
import droidsweep.host.loading.AppLoader;
import droidsweep.host.loading.Prologue;
import droidsweep.host.loading.Reroute;
import droidsweep.host.runtime.PlatformExceptions;
import java.io.File;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The app's calls that load a native library. */
public final class NativeLibraries {
    /** The libraries of a phone that an app may load. */
    private static final Pattern PLATFORMS =
            Pattern.compile("[cmz]|dl|log|android|aaudio|amidi|binder_ndk|camera2ndk|EGL|GLESv.*|icu.*|jnigraphics|"
                    + "mediandk|nativehelper"
                    + "|nativewindow|neuralnetworks|Open(CL|MAXAL|SLES)|RS|stdc\\+\\+|sync|vulkan");

    private static final List<String> ABIS = List.of("arm64-v8a", "armeabi-v7a", "armeabi", "x86", "x86_64", "riscv64");
    private static final String BUNDLE_MARK = "res/xml/splits0.xml";

    private NativeLibraries() {}

    /** Throws what an app that can do without its library expects to catch. */
    @Reroute(System.class)
    public static void loadLibrary(String name) {
        if (AndroidxNatives.IN_JAVA.contains(name)) return;
        if (!PLATFORMS.matcher(name).matches() && !mayBeInApp(name)) {
            throw PlatformExceptions.mark(
                    new UnsatisfiedLinkError("dlopen failed: library \"lib" + name + ".so\" not found"));
        }
        load("lib" + name + ".so");
    }

    @Reroute(System.class)
    public static void load(String path) {
        Class<?> caller = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                        .filter(type -> type.getClassLoader() instanceof AppLoader)
                        .findFirst())
                .orElse(NativeLibraries.class);
        Libraries.load(new File(path), caller);
    }

    @Reroute(Runtime.class)
    public static void loadLibrary(Runtime runtime, String name) {
        loadLibrary(name);
    }

    @Reroute(Runtime.class)
    public static void load(Runtime runtime, String path) {
        load(path);
    }

    /** A finalizer would hand the pointers of a process that has ended to native code. The JVM ignores the exception. */
    @Prologue(value = Object.class, name = "finalize")
    public static void skipFinalizer() {
        if (Libraries.hasLoadedAny() && Thread.currentThread().getName().equals("Finalizer")) {
            throw new IllegalStateException("no finalizer runs beside native code");
        }
    }

    /** An app that was built from a bundle may have it in a split that was not given. */
    private static boolean mayBeInApp(String library) {
        return Stream.concat(ABIS.stream().map(abi -> "lib/" + abi + "/lib" + library + ".so"), Stream.of(BUNDLE_MARK))
                .anyMatch(entry -> AppLoader.current().getResource(entry) != null);
    }
}
