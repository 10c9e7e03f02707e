package droidsweep.host.art;

import android.os.Process;
import android.system.ErrnoException;
import android.system.Os;
import android.system.OsConstants;
import android.system.StructStat;
import android.system.StructStatVfs;
import android.system.StructUtsname;
import droidsweep.host.loading.Reroute;
import droidsweep.host.process.Disk;
import droidsweep.host.system.storage.SharedStorage;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotLinkException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.concurrent.Callable;

/** The app's calls of android.system.Os, which is native on a phone. */
public final class SystemCalls {
    private static final int TICKS_PER_SECOND = 100;
    private static final int MAX_NAME = 255;
    private static final int INODES = 1 << 20;
    private static final int SECTOR = 512;

    private SystemCalls() {}

    /** Turns the JDK's exception into the errno that it stands for. */
    public static <T> T attempt(String function, Callable<T> work) throws ErrnoException {
        try {
            return work.call();
        } catch (NullPointerException appsMistake) {
            throw appsMistake;
        } catch (Exception failed) {
            Map<Class<?>, Integer> numbers = Map.of(
                    NoSuchFileException.class,
                    OsConstants.ENOENT,
                    AccessDeniedException.class,
                    OsConstants.EACCES,
                    FileAlreadyExistsException.class,
                    OsConstants.EEXIST,
                    DirectoryNotEmptyException.class,
                    OsConstants.ENOTEMPTY,
                    NotLinkException.class,
                    OsConstants.EINVAL,
                    IllegalArgumentException.class,
                    OsConstants.EINVAL,
                    IOException.class,
                    OsConstants.EBADF);
            throw new ErrnoException(function, numbers.getOrDefault(failed.getClass(), OsConstants.EIO));
        }
    }

    /** For a descriptor's size and position. Closing it would close the descriptor. */
    public static FileChannel channel(FileDescriptor file) {
        return new FileInputStream(file).getChannel();
    }

    @Reroute(Os.class)
    public static StructStat stat(String path) throws ErrnoException {
        return attempt("stat", () -> describe(located(path)));
    }

    @Reroute(Os.class)
    public static StructStat lstat(String path) throws ErrnoException {
        return attempt("lstat", () -> describe(located(path), LinkOption.NOFOLLOW_LINKS));
    }

    @Reroute(Os.class)
    public static StructStat fstat(FileDescriptor file) throws ErrnoException {
        return attempt(
                "fstat",
                () -> status(OsConstants.S_IFREG | 0600, 0, channel(file).size(), 0));
    }

    @Reroute(Os.class)
    public static StructStatVfs statvfs(String path) throws ErrnoException {
        attempt("statvfs", () -> located(path).toRealPath());
        return fstatvfs(null);
    }

    @Reroute(Os.class)
    public static StructStatVfs fstatvfs(FileDescriptor file) {
        long blocks = SharedStorage.CAPACITY / SharedStorage.BLOCK;
        return new StructStatVfs(
                SharedStorage.BLOCK,
                SharedStorage.BLOCK,
                blocks,
                blocks / 2,
                blocks / 2,
                INODES,
                INODES / 2,
                INODES / 2,
                0,
                0,
                MAX_NAME);
    }

    @Reroute(Os.class)
    public static boolean access(String path, int mode) throws ErrnoException {
        return attempt("access", () -> {
            Path file = located(path).toRealPath();
            if ((mode & OsConstants.R_OK) != 0 && !Files.isReadable(file)
                    || (mode & OsConstants.W_OK) != 0 && !Files.isWritable(file)
                    || (mode & OsConstants.X_OK) != 0 && !Files.isExecutable(file)) {
                throw new AccessDeniedException(path);
            }
            return true;
        });
    }

    @Reroute(Os.class)
    public static void mkdir(String path, int mode) throws ErrnoException {
        attempt("mkdir", () -> Files.createDirectory(located(path)));
    }

    @Reroute(Os.class)
    public static void rename(String from, String to) throws ErrnoException {
        attempt("rename", () -> Files.move(located(from), located(to), StandardCopyOption.ATOMIC_MOVE));
    }

    @Reroute(Os.class)
    public static void remove(String path) throws ErrnoException {
        attempt("remove", () -> {
            Files.delete(located(path));
            return null;
        });
    }

    @Reroute(Os.class)
    public static void symlink(String target, String link) throws ErrnoException {
        attempt("symlink", () -> Files.createSymbolicLink(located(link), located(target)));
    }

    @Reroute(Os.class)
    public static String readlink(String link) throws ErrnoException {
        return attempt("readlink", () -> Files.readSymbolicLink(located(link)).toString());
    }

    @Reroute(Os.class)
    public static int read(FileDescriptor file, byte[] bytes, int offset, int count) throws ErrnoException {
        return attempt("read", () -> Math.max(0, new FileInputStream(file).read(bytes, offset, count)));
    }

    @Reroute(Os.class)
    public static int write(FileDescriptor file, byte[] bytes, int offset, int count) throws ErrnoException {
        return attempt("write", () -> {
            new FileOutputStream(file).write(bytes, offset, count);
            return count;
        });
    }

    @Reroute(Os.class)
    public static void close(FileDescriptor file) throws ErrnoException {
        attempt("close", () -> {
            new FileInputStream(file).close();
            return null;
        });
    }

    @Reroute(Os.class)
    public static long sysconf(int name) {
        if (name == OsConstants._SC_CLK_TCK) return TICKS_PER_SECOND;
        if (name == OsConstants._SC_PAGESIZE || name == OsConstants._SC_PAGE_SIZE) return SharedStorage.BLOCK;
        boolean cores = name == OsConstants._SC_NPROCESSORS_CONF || name == OsConstants._SC_NPROCESSORS_ONLN;
        return cores ? SystemValues.availableProcessors(null) : -1;
    }

    @Reroute(Os.class)
    public static StructUtsname uname() {
        return new StructUtsname(
                "Linux",
                "localhost",
                SystemValues.getProperty("os.version"),
                "#1",
                SystemValues.getProperty("os.arch"));
    }

    @Reroute(Os.class)
    public static String getenv(String name) {
        return SystemValues.getenv(name);
    }

    @Reroute(Os.class)
    public static int getpid() {
        return Process.myPid();
    }

    @Reroute(Os.class)
    public static int getuid() {
        return Process.myUid();
    }

    @Reroute(Os.class)
    public static int gettid() {
        return Process.myTid();
    }

    /** Null unless the text is an address of the family. The JDK looks no name up for an IPv6 address in brackets. */
    @Reroute(Os.class)
    public static InetAddress inet_pton(int family, String address) {
        boolean four = family == OsConstants.AF_INET;
        try {
            InetAddress parsed = InetAddress.getByName((four ? "[::ffff:" : "[") + address + "]");
            return four == (parsed.getAddress().length == 4) ? parsed : null;
        } catch (UnknownHostException malformed) {
            return null;
        }
    }

    private static Path located(String path) {
        return Path.of(Disk.locate(path));
    }

    private static StructStat describe(Path path, LinkOption... links) throws IOException {
        Map<String, Object> found = Files.readAttributes(path, "unix:mode,size", links);
        File file = path.toFile();
        return status(
                (Integer) found.get("mode"),
                file.hashCode(),
                (Long) found.get("size"),
                FileAccess.lastModified(file) / 1000);
    }

    private static StructStat status(int mode, int inode, long size, long seconds) {
        return new StructStat(
                1,
                Integer.toUnsignedLong(inode),
                mode,
                1,
                Process.myUid(),
                Process.myUid(),
                0,
                size,
                seconds,
                seconds,
                seconds,
                SharedStorage.BLOCK,
                (size + SECTOR - 1) / SECTOR);
    }
}
