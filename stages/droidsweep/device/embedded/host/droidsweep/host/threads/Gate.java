package droidsweep.host.threads;

import droidsweep.host.time.Clock;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Holds background work at the entry of chosen methods (APEChecker's wait and signal). */
public final class Gate {
  /** Whether any site is held; the app's methods test this before they call {@link #enter}. */
  public static volatile boolean armed;

  private static final Set<String> held = ConcurrentHashMap.newKeySet();
  private static final Set<Worker> waiting = ConcurrentHashMap.newKeySet();

  private Gate() {}

  /** A site is "package.Class.method". The main thread always passes. */
  public static void enter(String site) {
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

  public static void hold(String site) {
    held.add(site);
    armed = true;
  }

  public static void release(String site) {
    held.remove(site);
    armed = !held.isEmpty();
    waiting.forEach(Worker::unpark);
  }

  /** Returns whether any work was waiting. */
  public static boolean releaseAll() {
    boolean any = armed && !waiting.isEmpty();
    Set.copyOf(held).forEach(Gate::release);
    return any;
  }
}
