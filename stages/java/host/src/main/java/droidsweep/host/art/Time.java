package droidsweep.host.art;

import droidsweep.host.loading.Prologue;
import droidsweep.host.loading.Reroute;
import droidsweep.host.threads.AppClock;
import droidsweep.host.threads.Scheduler;
import droidsweep.host.time.Clock;

/** The app's own readings of the clock, and its waits. The JDK's are rewritten by the host's agent. */
public final class Time {
    private Time() {}

    @Reroute(System.class)
    public static long currentTimeMillis() {
        return AppClock.currentTimeMillis();
    }

    @Reroute(System.class)
    public static long nanoTime() {
        return AppClock.nanoTime();
    }

    @Reroute(Thread.class)
    public static void sleep(long millis) throws InterruptedException {
        AppClock.sleep(millis);
    }

    @Reroute(Thread.class)
    public static void sleep(long millis, int nanos) throws InterruptedException {
        AppClock.sleep(roundUp(millis, nanos));
    }

    @Reroute(value = Object.class, name = "wait")
    public static void await(Object monitor) throws InterruptedException {
        AppClock.await(monitor, 0);
    }

    @Reroute(value = Object.class, name = "wait")
    public static void await(Object monitor, long millis) throws InterruptedException {
        AppClock.await(monitor, millis);
    }

    @Reroute(value = Object.class, name = "wait")
    public static void await(Object monitor, long millis, int nanos) throws InterruptedException {
        AppClock.await(monitor, roundUp(millis, nanos));
    }

    /** A thread that overrides run never passes through the JDK's, where it would wait for its turn. */
    @Prologue(value = Thread.class, name = "run")
    public static void awaitFirstTurn() {
        Scheduler.awaitFirstTurn();
    }

    private static long roundUp(long millis, int nanos) {
        if (nanos < 0 || nanos >= Clock.NANOS_PER_MS)
            throw new IllegalArgumentException("nanos out of range: " + nanos);
        return nanos > 0 && millis >= 0 && millis < Long.MAX_VALUE ? millis + 1 : millis;
    }
}
