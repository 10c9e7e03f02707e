package droidsweep.host.art;

import droidsweep.host.loading.Filter;
import droidsweep.host.loading.Reroute;
import droidsweep.host.process.Disk;
import droidsweep.host.threads.AppClock;
import java.io.File;
import java.io.FileFilter;
import java.io.FilenameFilter;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Paths that the app spells out, and what the machine's file system would let vary from run to run. */
public final class FileAccess {
    private record Version(String path, long written) {}

    private static final Set<String> AT_THE_ROOT = Set.of("data", "storage");
    private static final int REMEMBERED = 10_000;
    /** A file with a real date this recent was written on this device. */
    private static final long RECENT_MS = Duration.ofDays(1).toMillis();

    private static final Map<Version, Long> dates = new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Version, Long> eldest) {
            return size() > REMEMBERED;
        }
    };

    private FileAccess() {}

    @Filter({
        "java.io.File.<init>",
        "java.io.FileInputStream.<init>",
        "java.io.FileOutputStream.<init>",
        "java.io.FileReader.<init>",
        "java.io.FileWriter.<init>",
        "java.io.PrintStream.<init>",
        "java.io.PrintWriter.<init>",
        "java.io.RandomAccessFile.<init>",
        "java.nio.file.Paths.get",
        "java.util.zip.ZipFile.<init>",
        "android.database.sqlite.SQLiteDatabase.openDatabase",
        "android.database.sqlite.SQLiteDatabase.openOrCreateDatabase",
        "android.graphics.BitmapFactory.decodeFile",
        "android.graphics.drawable.Drawable.createFromPath",
        "android.graphics.Typeface.createFromFile",
        "android.graphics.Movie.decodeFile",
        "android.system.Os.open",
    })
    public static String locate(String path) {
        return path == null ? null : Disk.locate(path);
    }

    /** A file that was written here is dated by the virtual clock, at the moment when the app first asks. */
    @Reroute(File.class)
    public static long lastModified(File file) {
        long real = file.lastModified();
        if (Math.abs(System.currentTimeMillis() - real) > RECENT_MS) return real;
        synchronized (dates) {
            return dates.computeIfAbsent(
                    new Version(file.getAbsolutePath(), real), unused -> AppClock.currentTimeMillis());
        }
    }

    @Reroute(File.class)
    public static String[] list(File folder) {
        return shown(folder, folder.list());
    }

    @Reroute(File.class)
    public static String[] list(File folder, FilenameFilter filter) {
        return shown(folder, folder.list(filter));
    }

    @Reroute(File.class)
    public static File[] listFiles(File folder) {
        return shown(folder, folder.listFiles());
    }

    @Reroute(File.class)
    public static File[] listFiles(File folder, FilenameFilter filter) {
        return shown(folder, folder.listFiles(filter));
    }

    @Reroute(File.class)
    public static File[] listFiles(File folder, FileFilter filter) {
        return shown(folder, folder.listFiles(filter));
    }

    /** In order. A file browser that climbs to the root must not find the host's own folders there. */
    private static <T> T[] shown(File folder, T[] entries) {
        if (entries == null) return null;
        boolean isRoot = folder.getAbsoluteFile().toPath().normalize().getNameCount() == 0;
        return Arrays.stream(entries)
                .filter(entry -> !isRoot || AT_THE_ROOT.contains(new File(entry.toString()).getName()))
                .sorted()
                .toArray(count -> Arrays.copyOf(entries, count));
    }
}
