package droidsweep.host.art;

import droidsweep.host.loading.Reroute;
import droidsweep.host.process.Disk;
import java.util.Map;
import java.util.Properties;

/** The properties, environment and sizes that the app sees. They are a phone's, and the same on every machine. */
public final class SystemValues {
    private static final int PROCESSORS = 4;
    private static final long MB = 1 << 20;
    private static final String PHONE = """
      android.vm.dexfile=true
      file.encoding=UTF-8
      file.separator=/
      java.class.path=.
      java.class.version=50.0
      java.home=/apex/com.android.art
      java.library.path=/system/lib64
      java.runtime.name=Android Runtime
      java.runtime.version=0.9
      java.specification.name=Dalvik Core Library
      java.specification.vendor=The Android Project
      java.specification.version=0.9
      java.vendor=The Android Project
      java.vendor.url=http://www.android.com/
      java.version=0
      java.vm.name=Dalvik
      java.vm.specification.name=Dalvik Virtual Machine Specification
      java.vm.specification.vendor=The Android Project
      java.vm.specification.version=0.9
      java.vm.vendor=The Android Project
      java.vm.vendor.url=http://www.android.com/
      java.vm.version=2.1.0
      http.agent=Dalvik/2.1.0 (Linux; U; Android)
      os.arch=aarch64
      os.name=Linux
      os.version=6.1.0
      path.separator=:
      user.dir=/
      user.home=
      user.language=en
      user.name=root
      user.region=US
      """;
    private static final Map<String, String> ENVIRONMENT = Map.of(
            "ANDROID_DATA",
            "/data",
            "ANDROID_ROOT",
            "/system",
            "ANDROID_STORAGE",
            "/storage",
            "EXTERNAL_STORAGE",
            Disk.SDCARD,
            "PATH",
            "/system/bin:/system/xbin:/vendor/bin");

    private static final Properties properties = new Properties();

    private SystemValues() {}

    static void reset() {
        properties.clear();
        PHONE.lines().map(line -> line.split("=", 2)).forEach(pair -> properties.put(pair[0], pair[1]));
        properties.put("line.separator", "\n");
        properties.put("java.io.tmpdir", System.getProperty("java.io.tmpdir"));
    }

    @Reroute(System.class)
    public static Properties getProperties() {
        return properties;
    }

    @Reroute(System.class)
    public static void setProperties(Properties replacement) {
        if (replacement != null && replacement != properties) properties.putAll(replacement);
    }

    @Reroute(System.class)
    public static String getProperty(String key) {
        return properties.getProperty(key);
    }

    @Reroute(System.class)
    public static String getProperty(String key, String otherwise) {
        return properties.getProperty(key, otherwise);
    }

    @Reroute(System.class)
    public static String setProperty(String key, String value) {
        return (String) properties.setProperty(key, value);
    }

    @Reroute(System.class)
    public static String clearProperty(String key) {
        return (String) properties.remove(key);
    }

    @Reroute(Boolean.class)
    public static boolean getBoolean(String key) {
        return key != null && Boolean.parseBoolean(getProperty(key));
    }

    @Reroute(System.class)
    public static String lineSeparator() {
        return "\n";
    }

    @Reroute(System.class)
    public static Map<String, String> getenv() {
        return ENVIRONMENT;
    }

    @Reroute(System.class)
    public static String getenv(String name) {
        return ENVIRONMENT.get(name);
    }

    @Reroute(Runtime.class)
    public static int availableProcessors(Runtime runtime) {
        return PROCESSORS;
    }

    @Reroute(Runtime.class)
    public static long maxMemory(Runtime runtime) {
        return 256 * MB;
    }

    @Reroute(Runtime.class)
    public static long totalMemory(Runtime runtime) {
        return 48 * MB;
    }

    @Reroute(Runtime.class)
    public static long freeMemory(Runtime runtime) {
        return 24 * MB;
    }
}
