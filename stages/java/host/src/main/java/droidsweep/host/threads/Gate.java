package droidsweep.host.threads;

import droidsweep.host.loading.Coverage;
import droidsweep.host.time.Clock;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Holds background work at the entry or the return of chosen methods (APEChecker's wait and signal). */
public final class Gate {
    private static final Set<String> held = ConcurrentHashMap.newKeySet();
    private static final Set<Worker> waiting = ConcurrentHashMap.newKeySet();

    private Gate() {}

    /** A site is "package.Class.method", and then ".return" for its end. The main thread always passes. */
    public static void pass(String site) {
        if (!held.contains(site)) return;
        Worker worker = Scheduler.current();
        if (worker == null || worker == Scheduler.main) return;
        boolean interrupted = false;
        waiting.add(worker);
        try {
            while (held.contains(site)) {
                interrupted |= Thread.interrupted();
                worker.park(Clock.NEVER);
            }
        } finally {
            waiting.remove(worker);
        }
        if (interrupted) Thread.currentThread().interrupt();
    }

    public static boolean isHolding() {
        return !held.isEmpty();
    }

    public static void hold(String site) {
        held.add(site);
        Coverage.watch(Gate::pass);
    }

    public static void release(String site) {
        held.remove(site);
        if (held.isEmpty()) Coverage.watch(null);
        waiting.forEach(Worker::unpark);
    }

    /** Returns whether any work was waiting. */
    public static boolean releaseAll() {
        boolean any = !held.isEmpty() && !waiting.isEmpty();
        Set.copyOf(held).forEach(Gate::release);
        return any;
    }
}
