package droidsweep.host.time;

import droidsweep.host.threads.Scheduler;
import java.time.Instant;

/** Virtual time. It stands still while code runs, and jumps when every thread waits. */
public final class Clock {
    public static final long NEVER = Long.MAX_VALUE;
    public static final long NANOS_PER_MS = 1_000_000;

    private static final long START_NANOS = 600_000 * NANOS_PER_MS;
    private static final long START_DATE_MS =
            Instant.parse("2025-06-15T12:00:00Z").toEpochMilli();
    /** Code that reads the clock this often is spinning, for a moment or a thread that must then come. */
    private static final int READS_OF_A_SPIN = 5_000;

    private static volatile long now = START_NANOS;
    private static int reads;

    private Clock() {}

    /** Nanoseconds since boot, for the host's own use. */
    public static long now() {
        return now;
    }

    /** The moment that lies this far ahead; {@link #NEVER} if it cannot be counted. */
    public static long after(long nanos) {
        long moment = now + Math.max(nanos, 0);
        return moment < 0 ? NEVER : moment;
    }

    public static long afterMillis(long millis) {
        return millis > NEVER / NANOS_PER_MS ? NEVER : after(millis * NANOS_PER_MS);
    }

    public static synchronized void advanceTo(long moment) {
        now = Math.max(now, moment);
        reads = 0;
    }

    public static synchronized void rewind() {
        now = START_NANOS;
        reads = 0;
    }

    public static long nanoTime() {
        if (++reads > READS_OF_A_SPIN) {
            reads = 0;
            Scheduler.preempt();
        }
        return now;
    }

    public static long uptimeMillis() {
        return nanoTime() / NANOS_PER_MS;
    }

    public static long currentTimeMillis() {
        return START_DATE_MS + (nanoTime() - START_NANOS) / NANOS_PER_MS;
    }

    /** Stands for Thread.sleep. */
    public static void sleep(long millis) throws InterruptedException {
        if (millis < 0) throw new IllegalArgumentException("millis < 0: " + millis);
        Scheduler.sleep(millis);
    }

    /** Stands for Object.wait; 0 means no limit. */
    public static void await(Object monitor, long millis) throws InterruptedException {
        if (millis < 0) throw new IllegalArgumentException("timeout arguments out of range: ms=" + millis);
        Scheduler.await(monitor, millis);
    }
}
