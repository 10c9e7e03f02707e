package droidsweep.host.jni;

import android.os.Looper;
import android.os.MessageQueue;
import com.sun.jna.Function;
import com.sun.jna.Pointer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The NDK's ALooper, for threads that have a Java looper. A descriptor is polled whenever its looper goes idle. */
final class Loopers {
    private static final int POLLIN = 1;

    /** An ALooper is a place in this list, plus one. */
    private static final List<Looper> loopers = new CopyOnWriteArrayList<>();

    private static final Map<Integer, MessageQueue.IdleHandler> watched = new ConcurrentHashMap<>();

    private Loopers() {}

    static void define() {
        Bionic.define("ALooper_acquire", arguments -> 0);
        Bionic.define("ALooper_release", arguments -> 0);
        Bionic.define("ALooper_forThread", arguments -> {
            Looper looper = Looper.myLooper();
            if (looper != null && !loopers.contains(looper)) loopers.add(looper);
            return loopers.indexOf(looper) + 1;
        });
        Bionic.define("ALooper_addFd", arguments -> {
            watch(loopers.get((int) arguments[0] - 1), (int) arguments[1], arguments[4], arguments[5]);
            return 1;
        });
        Bionic.define("ALooper_removeFd", arguments -> watched.remove((int) arguments[1]) == null ? 0 : 1);
    }

    static void forget() {
        loopers.clear();
        watched.clear();
    }

    private static void watch(Looper looper, int descriptor, long callback, long data) {
        MessageQueue.IdleHandler handler = new MessageQueue.IdleHandler() {
            @Override
            public boolean queueIdle() {
                if (watched.get(descriptor) != this) return false;
                int[] polled = {descriptor, POLLIN}; // struct pollfd, whose last half is what happened
                Glibc.call("poll", polled, 1L, 0);
                Object[] arguments = {descriptor, POLLIN, data};
                return (polled[1] >> Short.SIZE & POLLIN) == 0
                        || Function.getFunction(new Pointer(callback)).invokeInt(arguments) != 0;
            }
        };
        watched.put(descriptor, handler);
        looper.getQueue().addIdleHandler(handler);
    }
}
