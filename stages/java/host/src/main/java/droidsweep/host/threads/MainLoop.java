package droidsweep.host.threads;

import android.os.Looper;
import android.os.Message;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.time.Clock;
import droidsweep.host.time.Timers;
import java.lang.reflect.Method;

/** Stands for the main thread's Looper.loop: runs what is due, and jumps the clock to what is due next. */
public final class MainLoop {
    /** After this many pieces of work at one instant the clock moves anyway, so a loop of posts cannot stop time. */
    private static final int WORK_PER_INSTANT = 256;

    private static final long FRAME_MS = 16;
    /** The real time that one command may take before it stops waiting for the app. */
    private static final long PATIENCE_NANOS = 30_000 * Clock.NANOS_PER_MS;

    private static Method recycle;
    private static long giveUpAt;

    private MainLoop() {}

    @SuppressWarnings("deprecation") // apps still use this part of Android
    public static void install() {
        Queues.install();
        String clock = "android.os.SystemClock#";
        for (String name : new String[] {"uptimeMillis", "elapsedRealtime", "currentThreadTimeMillis"}) {
            Patches.replace(clock + name, call -> AppClock.uptimeMillis());
        }
        for (String name : new String[] {"uptimeNanos", "elapsedRealtimeNanos"}) {
            Patches.replace(clock + name, call -> AppClock.nanoTime());
        }
        Patches.run(clock + "sleep", call -> sleepThroughInterrupts(call.arg(0)));
        Events.BOOT.add(() -> {
            Looper.prepareMainLooper();
            recycle = Reflect.method(Message.class, "recycleUnchecked", 0);
        });
    }

    /** Drops the messages of a process that has ended. */
    public static void clear() {
        Queues.clear();
    }

    public static void beginCommand() {
        giveUpAt = System.nanoTime() + PATIENCE_NANOS;
    }

    /** Whether the command has run out of real time. */
    public static boolean isOverdue() {
        return System.nanoTime() > giveUpAt;
    }

    /** Runs the main thread's messages that are due, and gives no turn to other threads. */
    public static void runMessages() {
        for (int done = 0; done < WORK_PER_INSTANT && !ProcessExit.isPending() && dispatchOne(); done++) {}
    }

    /** Runs everything that comes due in the next stretch of virtual time. */
    public static void pass(long millis) {
        long end = Clock.afterMillis(millis);
        while (runDue() && Clock.now() < end) {
            long next = Math.min(Math.min(Queues.mainDue(), Timers.next()), Scheduler.nextDeadline());
            Clock.advanceTo(Math.min(next, end));
        }
    }

    /** Returns false if there is no point in going on. */
    private static boolean runDue() {
        for (int done = 0; done < WORK_PER_INSTANT; done++) {
            if (ProcessExit.isPending() || isOverdue()) return false;
            if (!dispatchOne() && !Timers.runOne() && !Scheduler.runOne()) return true;
        }
        Scheduler.runOne();
        Timers.runOne();
        Clock.advanceTo(Clock.afterMillis(FRAME_MS));
        return true;
    }

    private static boolean dispatchOne() {
        Scheduler.awaitIdle();
        Watchdog.progress();
        Message message = Queues.takeMain();
        if (message == null) return false;
        message.getTarget().dispatchMessage(message);
        Reflect.invoke(recycle, message);
        return true;
    }

    private static void sleepThroughInterrupts(long millis) {
        boolean interrupted = false;
        long until = Clock.afterMillis(millis);
        while (Clock.now() < until) {
            try {
                AppClock.sleep((until - Clock.now()) / Clock.NANOS_PER_MS);
            } catch (InterruptedException early) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
    }
}
