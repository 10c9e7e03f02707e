package droidsweep.host.time;

import java.time.Instant;

/** Virtual time. It stands still while code runs, and jumps when every thread waits. */
public final class Clock {
    public static final long NEVER = Long.MAX_VALUE;
    public static final long NANOS_PER_MS = 1_000_000;

    private static final long START_NANOS = 600_000 * NANOS_PER_MS;
    private static final long START_DATE_MS =
            Instant.parse("2025-06-15T12:00:00Z").toEpochMilli();
    private static final int BUSY_WAIT_READS = 5_000;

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

    /** Counts a read by the app. True, once, when it has read the same time so often that it must be busy-waiting. */
    public static boolean countRead() {
        if (++reads <= BUSY_WAIT_READS) return false;
        reads = 0;
        return true;
    }

    /** The date, in milliseconds since 1970, at a moment given in nanoseconds since boot. */
    public static long dateAt(long moment) {
        return START_DATE_MS + (moment - START_NANOS) / NANOS_PER_MS;
    }
}
