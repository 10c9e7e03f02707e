package droidsweep.host.system.storage;

import android.content.Intent;
import android.net.Uri;
import android.os.Environment;
import android.os.UserHandle;
import android.os.storage.StorageManager;
import android.os.storage.StorageVolume;
import droidsweep.host.actions.Actions;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.process.AppProcess;
import droidsweep.host.process.Disk;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.ApiLevels;
import droidsweep.host.system.components.Broadcasts;
import droidsweep.host.system.permissions.Permissions;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/**
 * The shared storage. While the app runs, the modes of its top folders say what its permissions allow, so that
 * every way of opening a file fails as on a phone.
 */
public final class SharedStorage {
    public static final long CAPACITY = 32L << 30;
    public static final int BLOCK = 4096;
    private static final Map<String, Long> SIZES = Map.of(
            "getTotalBytes",
            CAPACITY,
            "getFreeBytes",
            CAPACITY / 2,
            "getAvailableBytes",
            CAPACITY / 2,
            "getBlockCountLong",
            CAPACITY / BLOCK,
            "getFreeBlocksLong",
            CAPACITY / BLOCK / 2,
            "getAvailableBlocksLong",
            CAPACITY / BLOCK / 2);

    private static volatile boolean mounted = true;
    private static boolean restricted;

    private SharedStorage() {}

    public static void install() {
        Patches.useRealCode("android.os.storage.StorageManager");
        Patches.replace("android.os.Environment#getExternalStorageState", call -> state());
        Patches.replace("android.os.Environment#getRootDirectory", call -> new File(Disk.locate("/system")));
        Patches.replace("android.os.Environment#isExternalStorageLegacy", call -> !isScoped());
        Patches.replace("android.os.storage.StorageManager#getVolumeList", call -> new StorageVolume[] {volume()});
        Patches.replace("android.os.storage.StorageManager#getUuidForPath", call -> StorageManager.UUID_DEFAULT);
        Binders.service("mount", "android.os.storage.IStorageManager")
                .on("isUserKeyUnlocked isCeStorageUnlocked", call -> true)
                .on("getAllocatableBytes getCacheQuotaBytes", call -> CAPACITY / 2)
                .run("mkdirs", call -> {
                    if (!mounted) throw new IllegalStateException("Failed to prepare " + call.arg(1));
                    asSystem(() -> new File(call.<String>arg(1)).mkdirs());
                });
        SIZES.forEach((method, size) -> {
            Patches.replace("android.os.StatFs#" + method, call -> size);
            if (method.endsWith("Long")) {
                Patches.replace("android.os.StatFs#" + method.replace("Long", ""), call -> size.intValue());
            }
        });
        Actions.register("set-storage", request -> mount(request.flag("mounted")));
        Permissions.onChange(SharedStorage::restrict);
        Events.PROCESS_START.add(SharedStorage::restrict);
        Events.PROCESS_END.add(SharedStorage::open);
        Events.WIPE.add(() -> {
            mounted = true;
            restricted = !root().canWrite();
            open();
            SampleFiles.putOnSdCard();
            new File(InstalledApp.applicationInfo().nativeLibraryDir).mkdirs();
        });
    }

    public static File root() {
        return new File(Disk.locate(Disk.SDCARD));
    }

    /** The file's path below /sdcard. */
    public static String pathOf(File file) {
        return root().toPath()
                .relativize(file.getAbsoluteFile().toPath().normalize())
                .toString();
    }

    /** Whether the app sees /sdcard through scoped storage. */
    public static boolean isScoped() {
        return ApiLevels.both(30)
                || ApiLevels.both(29) && !InstalledApp.applicationInfo().hasRequestedLegacyExternalStorage();
    }

    /** Does work of the system's or of another app's, which the app's permissions do not bind. */
    public static synchronized <T> T asSystem(Callable<T> work) {
        boolean lift = restricted && mounted;
        if (lift) open();
        try {
            return work.call();
        } catch (Exception failed) {
            throw Reflect.rethrow(failed);
        } finally {
            if (lift) restrict();
        }
    }

    private static synchronized void restrict() {
        open();
        if (!AppProcess.isRunning()) return;
        boolean manages = Permissions.has("MANAGE_EXTERNAL_STORAGE") && Framework.API >= 30;
        boolean write = manages || isScoped() || Permissions.has("WRITE_EXTERNAL_STORAGE");
        boolean read = write || Permissions.has("READ_EXTERNAL_STORAGE");
        restricted = !mounted || !write || isScoped() && !manages;
        if (!restricted) return;
        for (File folder : topFolders()) setMode(folder, read, write, read);
        setMode(root(), mounted && read, false, mounted);
    }

    private static synchronized void open() {
        if (!restricted) return;
        restricted = false;
        setMode(root(), true, true, true);
        for (File folder : topFolders()) setMode(folder, true, true, true);
    }

    /** The app's own folders under Android/ need no permission. */
    private static File[] topFolders() {
        File[] folders =
                root().listFiles(file -> file.isDirectory() && !file.getName().equals("Android"));
        return folders == null ? new File[0] : folders;
    }

    private static void setMode(File folder, boolean read, boolean write, boolean enter) {
        folder.setReadable(read);
        folder.setWritable(write);
        folder.setExecutable(enter);
    }

    private static void mount(boolean wanted) {
        if (mounted == wanted) return;
        mounted = wanted;
        restrict();
        List<String> actions = wanted
                ? List.of(Intent.ACTION_MEDIA_MOUNTED)
                : List.of(Intent.ACTION_MEDIA_EJECT, Intent.ACTION_MEDIA_UNMOUNTED);
        for (String action : actions) {
            Broadcasts.send(new Intent(action, Uri.fromFile(root())).addFlags(Intent.FLAG_RECEIVER_INCLUDE_BACKGROUND));
        }
    }

    private static String state() {
        return mounted ? Environment.MEDIA_MOUNTED : Environment.MEDIA_UNMOUNTED;
    }

    private static StorageVolume volume() {
        String label = "Internal shared storage";
        UserHandle user = UserHandle.SYSTEM;
        return Framework.API >= 33
                ? new StorageVolume(
                        "emulated;0",
                        root(),
                        root(),
                        label,
                        true,
                        false,
                        true,
                        false,
                        false,
                        0,
                        user,
                        StorageManager.UUID_DEFAULT,
                        null,
                        state())
                : Reflect.make(
                        StorageVolume.class,
                        "emulated",
                        root(),
                        root(),
                        label,
                        true,
                        false,
                        true,
                        false,
                        0L,
                        user,
                        null,
                        state());
    }
}
