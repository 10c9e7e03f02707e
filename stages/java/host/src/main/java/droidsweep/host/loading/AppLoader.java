package droidsweep.host.loading;

import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The class loader of the app. A cold one serves one process, and a warm one serves one after another. */
public final class AppLoader extends ClassLoader {
    /** What the app's stack frames give as the name of their class loader. */
    public static final String NAME = "apk";

    private static volatile AppLoader current;

    static {
        registerAsParallelCapable();
    }

    private final AppCode code;
    private final Set<String> placeholders = ConcurrentHashMap.newKeySet();

    /** Null if it is cold. */
    private final LoadedClasses kept;

    AppLoader(AppCode code, LoadedClasses kept) {
        super(NAME, Platform.LOADER);
        this.code = code;
        this.kept = kept;
    }

    AppLoader forNewProcess() {
        if (kept != null) {
            kept.clear();
            Statics.begin(this);
        }
        current = this;
        return this;
    }

    /** That of the newest process, or null. */
    public static AppLoader current() {
        return current;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            if (isPlaceholder(name)) throw new ClassNotFoundException(name);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        // The JVM lets no loader but its own define a class in java.*.
        Linker.Linked file = name.startsWith("java.") ? null : code.classFile(name, kept != null);
        if (file != null) {
            Class<?> type = defineClass(name, file.bytes(), 0, file.bytes().length);
            if (kept != null) kept.add(type, file);
            return type;
        }
        Class<?> platform = Platform.find(name);
        if (platform != null) return platform;
        if (name.startsWith("java.") || !Placeholders.areWanted()) throw notFound(name);
        placeholders.add(name);
        byte[] bytes = Placeholders.classBytes(name);
        return defineClass(name, bytes, 0, bytes.length);
    }

    public List<String> classNames() {
        return code.classNames();
    }

    /** Whether a class is missing, although this loader has had to define it. */
    public boolean isPlaceholder(String name) {
        return placeholders.contains(name);
    }

    @Override
    public URL getResource(String name) {
        List<URL> own = code.resources(name);
        if (!own.isEmpty()) return own.get(0);
        return isShared(name) ? getParent().getResource(name) : null;
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> own = code.resources(name);
        return own.isEmpty() && isShared(name) ? getParent().getResources(name) : Collections.enumeration(own);
    }

    private static ClassNotFoundException notFound(String name) {
        Platform.Visibility visibility = Platform.visibility(name);
        // Only the class library can fall short of a phone's: the framework is a phone's own.
        boolean onPhones = visibility == Platform.Visibility.LACKING
                || visibility == Platform.Visibility.FIRST && name.matches("(javax?|sun)\\..*");
        return new ClassNotFoundException(onPhones ? DeviceLimit.PREFIX + "it needs the class " + name : name);
    }

    /** Robolectric reads its own files through the context class loader. The host's other services stay hidden. */
    private static boolean isShared(String name) {
        return !name.startsWith("META-INF/") || name.contains("robolectric");
    }
}
