package droidsweep.host.art;

import droidsweep.host.loading.AppLoader;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.loading.Substitute;
import java.io.File;
import java.util.Collections;
import java.util.Enumeration;

/** DexFile, with which object mappers and routers list the app's classes. No other dex can be opened. */
@Substitute(dalvik.system.DexFile.class)
public final class AppDex {
    private final String path;

    public AppDex(String path) {
        this.path = requireInstalled(path);
    }

    public AppDex(File file) {
        this(file.getPath());
    }

    public static AppDex loadDex(String path, String optimized, int flags) {
        return new AppDex(path);
    }

    public Enumeration<String> entries() {
        return Collections.enumeration(AppLoader.current().classNames());
    }

    public Class<?> loadClass(String name, ClassLoader loader) {
        try {
            return AppLoader.current().loadClass(name.replace('/', '.'));
        } catch (ClassNotFoundException missing) {
            return null;
        }
    }

    public String getName() {
        return path;
    }

    public void close() {}

    private static String requireInstalled(String path) {
        if (path.endsWith(".apk")) return path;
        throw new DeviceLimit("it loads code at run time, from " + path);
    }
}
