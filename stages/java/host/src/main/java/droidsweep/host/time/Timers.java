package droidsweep.host.time;

import java.util.Comparator;
import java.util.PriorityQueue;

/** The system's own delayed work. It runs on the main thread between messages, and outlives the app's process. */
public final class Timers {
    private record Timer(long moment, long order, Runnable work) {}

    private static final PriorityQueue<Timer> pending =
            new PriorityQueue<>(Comparator.comparingLong(Timer::moment).thenComparingLong(Timer::order));
    private static long added;

    private Timers() {}

    public static synchronized void after(long millis, Runnable work) {
        pending.add(new Timer(Clock.afterMillis(millis), added++, work));
    }

    public static synchronized void cancel(Runnable work) {
        pending.removeIf(timer -> timer.work() == work);
    }

    public static synchronized void clear() {
        pending.clear();
    }

    public static synchronized long next() {
        return pending.isEmpty() ? Clock.NEVER : pending.peek().moment();
    }

    /** Runs one timer that is due; false if there is none. */
    public static boolean runOne() {
        Runnable work = takeDue();
        if (work != null) work.run();
        return work != null;
    }

    private static synchronized Runnable takeDue() {
        return next() <= Clock.now() ? pending.remove().work() : null;
    }
}
