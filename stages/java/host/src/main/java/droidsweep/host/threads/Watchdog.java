package droidsweep.host.threads;

import droidsweep.host.loading.AppLoader;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.ProcessExit;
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

    private static final long ANR_CPU_NANOS = 5_000 * Clock.NANOS_PER_MS;
    /** Resources and layout are much slower here than on a phone, so time in the framework counts for less. */
    private static final int FRAMEWORK_SLOWDOWN = 5;
    /** A thread that gets no CPU time while the watchdog runs this often is stuck in native code. */
    private static final int STUCK_LOOKS = 100;

    private static final int LOOKS_AT_A_DEADLOCK = 200;

    private static volatile long progress;

    private final Runnable giveUp;
    private boolean watching;
    private long seenProgress = -1;
    private long seenClasses;
    private long lastLook;
    private long spent;
    private long lastCpu;
    private int stalledLooks;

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
                    ProcessExit.recordHang(Scheduler.main.thread);
                    giveUp.run();
                }
            }
        } catch (InterruptedException | OutOfMemoryError unableToWatch) {
            ProcessExit.crash(Scheduler.main.thread, unableToWatch);
            giveUp.run();
        }
    }

    private synchronized void awaitWatching() throws InterruptedException {
        while (!watching) wait();
    }

    private boolean isHung() throws InterruptedException {
        while (isBlocked()) {
            long before = progress;
            Scheduler.awaitIdle();
            if (!isBlocked()) break;
            if (Scheduler.main.wantsTurn()) Scheduler.main.giveTurn();
            else if (Scheduler.main.thread.getState() == State.TIMED_WAITING && !Scheduler.runOne()) break;
            else if (ProcessExit.isPending() || !Scheduler.tryToUnblockMain()) return staysBlocked(before);
        }
        return isSpinning();
    }

    /** The JVM's own locks block a thread too, for a moment that a loaded machine can stretch. */
    private static boolean staysBlocked(long before) throws InterruptedException {
        for (int looks = 0; looks < LOOKS_AT_A_DEADLOCK; looks++) {
            if (!isBlocked() || progress != before) return false;
            if (ProcessExit.isPending() && looks > LOOKS_AT_A_DEADLOCK / 10) break;
            Thread.sleep(POLL_MS);
        }
        return true;
    }

    private static boolean isBlocked() {
        Thread main = Scheduler.main.thread;
        boolean blocked = !Scheduler.mainIsDriving
                && switch (main.getState()) {
                    case BLOCKED -> Scheduler.isWorker(IdleWaiter.Jvm.lockOwner(main));
                    case WAITING, TIMED_WAITING -> !main.isInterrupted();
                    default -> false;
                };
        return blocked && !Scheduler.mainIsDriving;
    }

    private boolean isSpinning() {
        long now = System.nanoTime();
        if (now - lastLook < LOOK_NANOS) return false;
        lastLook = now;
        long cpu = IdleWaiter.Jvm.cpuNanos(Scheduler.main.thread);
        // Loading classes is slow here and not on a phone, so it counts as progress.
        long classes = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
        boolean progressed = progress != seenProgress || classes != seenClasses;
        spent = progressed ? 0 : spent + (cpu - lastCpu) / (isInAppCode() ? 1 : FRAMEWORK_SLOWDOWN);
        stalledLooks = progressed || cpu != lastCpu || Scheduler.mainIsDriving ? 0 : stalledLooks + 1;
        seenProgress = progress;
        seenClasses = classes;
        lastCpu = cpu;
        if (spent > SPIN_NANOS || stalledLooks > STUCK_LOOKS / 20) letOthersRun();
        return spent > ANR_CPU_NANOS || stalledLooks > STUCK_LOOKS;
    }

    /** The JDK's code and the hooks in front of it count as their caller's. */
    private static boolean isInAppCode() {
        for (StackTraceElement frame : Scheduler.main.thread.getStackTrace()) {
            if (frame.getModuleName() == null && !PlatformExceptions.isHostFrame(frame)) {
                return AppLoader.NAME.equals(frame.getClassLoaderName());
            }
        }
        return false;
    }

    private void letOthersRun() {
        if (Scheduler.mainIsDriving) return;
        long until = Clock.after(LOOK_NANOS);
        while (progress == seenProgress && Clock.now() < until && System.nanoTime() - lastLook < LOOK_NANOS) {
            if (Scheduler.runOne()) continue;
            // A slow disk stalls the main thread too, so time passes only for a sleeper that could still free it.
            long next = Scheduler.nextDeadline();
            if (Scheduler.isPastAnr(next)) return;
            Clock.advanceTo(Math.min(until, next));
        }
    }
}
