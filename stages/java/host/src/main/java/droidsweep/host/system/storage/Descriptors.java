package droidsweep.host.system.storage;

import android.os.ParcelFileDescriptor;
import android.system.OsConstants;
import droidsweep.host.art.SystemCalls;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.channels.FileChannel;

/** File descriptors, as the framework uses them too. {@link SystemCalls} has the calls that only apps need. */
public final class Descriptors {
    private Descriptors() {}

    public static void install() {
        Patches.replace(
                "android.system.Os#dup",
                call -> SystemCalls.attempt("dup", () -> {
                    FileDescriptor copy = new FileDescriptor();
                    Class<?> unix = Reflect.type("sun.nio.fs.UnixNativeDispatcher");
                    Reflect.set(copy, "fd", Reflect.call(unix, "dup", Reflect.<Integer>get(call.arg(0), "fd")));
                    return copy;
                }));
        Patches.replace(
                "android.system.Os#lseek",
                call -> SystemCalls.attempt("lseek", () -> {
                    FileChannel file = SystemCalls.channel(call.arg(0));
                    int whence = call.arg(2);
                    long from = whence == OsConstants.SEEK_SET
                            ? 0
                            : whence == OsConstants.SEEK_END ? file.size() : file.position();
                    return file.position(from + call.<Long>arg(1)).position();
                }));
        Patches.replace("android.os.ParcelFileDescriptor#getStatSize", call -> {
            FileDescriptor file = call.<ParcelFileDescriptor>self().getFileDescriptor();
            return file.valid() ? SystemCalls.channel(file).size() : -1L;
        });
        Patches.run("android.net.LocalSocketImpl#create", call -> {
            throw new IOException("socket not created", new DeviceLimit("it needs a Unix domain socket"));
        });
        // The native code for this would end the JVM.
        Patches.run("android.database.CursorWindow#writeToParcel", call -> {
            throw new DeviceLimit("it sends a cursor to another process");
        });
    }
}
