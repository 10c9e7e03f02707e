package droidsweep.host.threads;

import android.os.Looper;
import android.os.Message;
import android.os.MessageQueue;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.time.Clock;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The native half of the framework's real message queues, on virtual time. */
final class Queues {
    /** Leaves MessageQueue.next where it would block the main thread. */
    private static final class Idle extends Error {
        private static final long serialVersionUID = 1;

        Idle() {
            super(null, null, false, false);
        }
    }

    private static final Idle IDLE = new Idle();
    private static final Map<Long, Worker> owners = new ConcurrentHashMap<>();
    private static final AtomicLong handles = new AtomicLong();
    private static Method next;
    private static boolean polling;
    private static long mainDue = Clock.NEVER;

    private Queues() {}

    static void install() {
        String queue = "android.os.MessageQueue#";
        Patches.replace(queue + "nativeInit", call -> open());
        Patches.run(queue + "nativeDestroy", call -> owners.remove(call.<Long>arg(0)));
        Patches.run(queue + "nativePollOnce", call -> poll(call.arg(1)));
        Patches.run(queue + "nativeWake", call -> wake(owners.get(call.<Long>arg(0))));
        Patches.replace(queue + "nativeIsPolling", call -> owners.get(call.<Long>arg(0)) != Scheduler.current());
        Patches.replace("android.os.Looper#loop", call -> {
            Scheduler.awaitFirstTurn();
            return call.proceed();
        });
    }

    /** The main thread's next message if one is due, after its idle handlers have run; else null. */
    static Message takeMain() {
        if (next == null) next = Reflect.method(MessageQueue.class, "next", 0);
        polling = true;
        try {
            return Reflect.invoke(next, Looper.getMainLooper().getQueue());
        } catch (Idle idle) {
            return null;
        } finally {
            polling = false;
        }
    }

    /** When the main thread's next message is due, as of the last {@link #takeMain} that found none. */
    static long mainDue() {
        return mainDue;
    }

    static void clear() {
        MessageQueue queue = Looper.getMainLooper().getQueue();
        Reflect.set(queue, "mMessages", null);
        Reflect.setIfPresent(queue, "mLast", null);
        Reflect.setIfPresent(queue, "mAsyncMessageCount", 0);
        Reflect.set(queue, "mPendingIdleHandlers", null);
        Reflect.<List<?>>get(queue, "mIdleHandlers").clear();
        Looper.getMainLooper().setMessageLogging(null);
        owners.values().removeIf(owner -> owner.gone);
    }

    private static long open() {
        long handle = handles.incrementAndGet();
        Worker owner = Scheduler.current();
        if (owner != null && owner != Scheduler.main) owners.put(handle, owner);
        return handle;
    }

    private static void poll(int timeoutMillis) {
        if (timeoutMillis == 0) return;
        long due = timeoutMillis < 0 ? Clock.NEVER : Clock.afterMillis(timeoutMillis);
        if (polling && Scheduler.onMainThread()) {
            mainDue = due;
            throw IDLE;
        }
        // An interrupt does not wake a looper.
        boolean interrupted = Thread.interrupted();
        Scheduler.park(Scheduler.current(), due);
        if (interrupted) Thread.currentThread().interrupt();
    }

    private static void wake(Worker owner) {
        if (owner != null) owner.unpark();
    }
}
