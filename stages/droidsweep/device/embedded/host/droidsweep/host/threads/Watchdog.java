package droidsweep.host.threads;

import droidsweep.host.process.Death;
import droidsweep.host.time.Clock;
import java.lang.management.ManagementFactory;

/**
 * Watches the main thread while it runs a command. It gives turns while that thread is blocked where the host has no
 * hook, and notices hangs. It judges by CPU time and by deadlock, so a loaded machine causes no false ANR.
 */
public final class Watchdog extends Thread {
  private static final long POLL_MS = 2;
  private static final long LOOK_NANOS = 200 * Clock.NANOS_PER_MS;
  /** After this much CPU time in one message, the thread may be spinning on a flag that another must set. */
  private static final long SPIN_NANOS = 1_000 * Clock.NANOS_PER_MS;
  private static final long ANR_CPU_NANOS = 6_000 * Clock.NANOS_PER_MS;
  /** A thread that gets no CPU time for this long is stuck in native code. */
  private static final long STUCK_NANOS = 20_000 * Clock.NANOS_PER_MS;

  private static volatile long progress;

  private final Runnable giveUp;
  private boolean watching;
  private long seenProgress = -1;
  private long seenClasses;
  private long lastLook;
  private long cpuAtProgress;
  private long lastCpu;
  private long lastMoved;

  /** {@code giveUp} must answer for the main thread, which will not come back, and end the JVM. */
  public Watchdog(Runnable giveUp) {
    super("watchdog");
    this.giveUp = giveUp;
    setDaemon(true);
  }

  /** The main thread has begun a new piece of work. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // only the main thread writes
  public static void progress() {
    progress++;
    Scheduler.mainBeginsWork();
  }

  public synchronized void watch(boolean on) {
    watching = on;
    progress();
    notifyAll();
  }

  @Override
  public void run() {
    try {
      while (true) {
        awaitWatching();
        Thread.sleep(POLL_MS);
        if (isHung()) {
          Death.recordHang(Scheduler.main.thread);
          giveUp.run();
        }
      }
    } catch (InterruptedException | OutOfMemoryError unableToWatch) {
      Death.crash(Scheduler.main.thread, unableToWatch);
      giveUp.run();
    }
  }

  private synchronized void awaitWatching() throws InterruptedException {
    while (!watching) wait();
  }

  private boolean isHung() {
    while (isBlocked()) {
      long before = progress;
      Scheduler.awaitQuiet();
      if (!isBlocked()) break;
      if (Scheduler.main.wantsTurn()) Scheduler.main.giveTurn();
      else if (Scheduler.main.thread.getState() == State.TIMED_WAITING && !Scheduler.runOne()) break;
      else if (Death.isPending() || !Scheduler.relieveMain()) return isBlocked() && progress == before;
    }
    return isSpinning();
  }

  private static boolean isBlocked() {
    return !Scheduler.mainIsDriving && Scheduler.main.thread.getState() != State.RUNNABLE
        && !Quiet.isBusy(Scheduler.main) && !Scheduler.mainIsDriving;
  }

  private boolean isSpinning() {
    long now = System.nanoTime();
    if (now - lastLook < LOOK_NANOS) return false;
    lastLook = now;
    long cpu = Quiet.Jvm.cpuNanos(Scheduler.main.thread);
    // Loading classes is slow here and not on a phone, so it counts as progress.
    long classes = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
    if (progress != seenProgress || classes != seenClasses) cpuAtProgress = cpu;
    if (progress != seenProgress || cpu != lastCpu || Scheduler.mainIsDriving) lastMoved = now;
    seenProgress = progress;
    seenClasses = classes;
    lastCpu = cpu;
    if (cpu - cpuAtProgress > SPIN_NANOS || now - lastMoved > SPIN_NANOS) letOthersRun();
    return cpu - cpuAtProgress > ANR_CPU_NANOS || now - lastMoved > STUCK_NANOS;
  }

  private void letOthersRun() {
    if (Scheduler.mainIsDriving) return;
    long until = Clock.after(LOOK_NANOS);
    while (progress == seenProgress && Clock.now() < until && System.nanoTime() - lastLook < LOOK_NANOS) {
      if (!Scheduler.runOne()) Clock.advanceTo(Math.min(until, Scheduler.nextDeadline()));
    }
  }
}
