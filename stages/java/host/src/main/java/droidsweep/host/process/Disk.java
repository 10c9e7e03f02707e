package droidsweep.host.process;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The phone's file system. Where the sandbox can mount folders its paths are real; elsewhere they lie under the scratch
 * folder, which the property droidsweep.root then names.
 */
public final class Disk {
    /** What a reset leaves on the disk. A JVM that takes over from a hung one keeps what is there. */
    public enum Contents {
        EMPTY,
        KEPT,
        SAVED
    }

    public static final String SDCARD = "/storage/emulated/0";

    private static final String ROOT = System.getProperty("droidsweep.root", "");
    private static final String[] VOLUMES = {"/data", "/storage"};
    private static final String[] CARD_ALIASES = {"/sdcard", "/mnt/sdcard", "/storage/self/primary", "/storage/sdcard0"
    };
    /** What no app can change lies apart from the volumes, so that a reset has nothing to do for it. */
    private static final String READ_ONLY = new File("read-only").getAbsolutePath();

    private static final String[] PARTITIONS = {"/system", "/vendor", "/mnt"};
    private static final String FONTS = "/system/fonts";
    private static final String[] SYSTEM_FOLDERS = {
        "/system/app",
        "/system/bin",
        "/system/etc/security/cacerts",
        FONTS,
        "/system/framework",
        "/system/lib",
        "/system/lib64",
        "/system/media/audio/alarms",
        "/system/media/audio/notifications",
        "/system/media/audio/ringtones",
        "/system/priv-app",
        "/system/xbin",
        "/vendor",
        "/mnt/sdcard",
    };
    /** Apps spell out /data/data, so that is the real folder, and /data/user/0 is its alias. */
    private static final String APPS = "/data/data";

    private static final String APPS_ALIAS = "/data/user/0";

    private Disk() {}

    /** Where a path that an app spelled out really lies. */
    public static String locate(String phonePath) {
        String path = phonePath;
        for (String alias : CARD_ALIASES) {
            if (isUnder(path, alias)) path = SDCARD + path.substring(alias.length());
        }
        if (isUnder(path, APPS_ALIAS)) path = APPS + path.substring(APPS_ALIAS.length());
        if (isUnder(path, FONTS)) return System.getProperty("droidsweep.native") + path.substring("/system".length());
        for (String partition : PARTITIONS) {
            if (isUnder(path, partition)) return READ_ONLY + path;
        }
        return isUnder(path, "/data") || isUnder(path, "/storage") ? ROOT + path : path;
    }

    /** The folder, made if it is missing. */
    public static File folder(String phonePath) {
        File folder = new File(locate(phonePath));
        folder.mkdirs();
        return folder;
    }

    public static File dataFolder(String packageName) {
        return folder(APPS + "/" + packageName);
    }

    public static File deviceProtectedFolder(String packageName) {
        return folder("/data/user_de/0/" + packageName);
    }

    static void wipeApp(String packageName) {
        empty(dataFolder(packageName));
        empty(deviceProtectedFolder(packageName));
        empty(new File(locate(SDCARD + "/Android/data/" + packageName)));
    }

    /** Copies the disk aside, where it outlasts this JVM. */
    public static void save(File saved) {
        empty(saved);
        for (String volume : VOLUMES) copy(folder(volume).toPath(), new File(saved, volume).toPath());
    }

    static void fill(Contents contents, File saved) {
        for (String volume : VOLUMES) {
            if (contents != Contents.KEPT) empty(folder(volume));
            if (contents == Contents.SAVED)
                copy(new File(saved, volume).toPath(), folder(volume).toPath());
        }
        folder(SDCARD);
        if (new File(READ_ONLY).exists()) return;
        for (String folder : SYSTEM_FOLDERS) new File(READ_ONLY, folder).mkdirs();
    }

    private static void copy(Path from, Path to) {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.toList()) {
                Path target = to.resolve(from.relativize(path));
                if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) Files.createDirectories(target);
                else Files.copy(path, target, LinkOption.NOFOLLOW_LINKS);
            }
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    private static boolean isUnder(String path, String folder) {
        return path.startsWith(folder) && (path.length() == folder.length() || path.charAt(folder.length()) == '/');
    }

    public static void empty(File folder) {
        File[] files = folder.listFiles();
        if (files == null) return;
        for (File file : files) {
            // A link goes at the first try, so it is never followed.
            if (file.delete() || Files.isSymbolicLink(file.toPath())) continue;
            file.setWritable(true);
            file.setReadable(true);
            file.setExecutable(true);
            empty(file);
            file.delete();
        }
    }
}
