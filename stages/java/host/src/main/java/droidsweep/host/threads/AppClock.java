package droidsweep.host.threads;

import droidsweep.host.time.Clock;

/**
 * The time and the timed waits that the app and the framework get in place of the JDK's. A thread that busy-waits on
 * the time is preempted, since virtual time would never pass otherwise.
 */
public final class AppClock {
    private AppClock() {}

    public static long nanoTime() {
        if (Clock.countRead()) Scheduler.preempt();
        return Clock.now();
    }

    public static long uptimeMillis() {
        return nanoTime() / Clock.NANOS_PER_MS;
    }

    public static long currentTimeMillis() {
        return Clock.dateAt(nanoTime());
    }

    /** Replaces Thread.sleep. */
    public static void sleep(long millis) throws InterruptedException {
        if (millis < 0) throw new IllegalArgumentException("millis < 0: " + millis);
        Scheduler.sleep(millis);
    }

    /** Replaces Object.wait; 0 means no limit. */
    public static void await(Object monitor, long millis) throws InterruptedException {
        if (millis < 0) throw new IllegalArgumentException("timeout arguments out of range: ms=" + millis);
        Scheduler.await(monitor, millis);
    }
}
