package droidsweep.host.threads;

import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.time.Clock;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;

/**
 * Runs the app's background threads one at a time, so that a run repeats. A thread that starts or wakes waits for a
 * turn. Turns are given in the order in which the threads were started, when the main thread is idle or blocked. A turn
 * lasts until the thread blocks.
 */
public final class Scheduler {
    /** Android's limit for a main thread that takes no input. */
    private static final long ANR_NANOS = 5_000 * Clock.NANOS_PER_MS;

    private static final long REAL_TIME_STEP_MS = 10;
    private static final int MAX_ORPHANS = 32;

    private static final List<Worker> workers = new CopyOnWriteArrayList<>();
    private static final List<Worker> ended = new CopyOnWriteArrayList<>();
    /** Replaced on change, so that a look-up takes no lock. It also holds the threads of ended processes. */
    private static volatile Map<Thread, Worker> byThread = new IdentityHashMap<>();

    private static final Object driver = new Object();
    private static long started;
    private static long lastTurn;

    static Worker main;
    /** The main thread is inside the scheduler, so its waiting is not the app's. */
    static volatile boolean mainIsDriving;

    private static volatile long mainBusySince;

    private Scheduler() {}

    static void adoptMainThread() {
        main = new Worker(Thread.currentThread(), 0);
        main.begun = true;
        register(main.thread, main);
    }

    public static boolean onMainThread() {
        return Thread.currentThread() == main.thread;
    }

    /** Whether ended processes left threads that cannot be stopped: one that still runs, or many that are frozen. */
    public static boolean hasStuckOrphans() {
        int orphans = 0;
        for (Worker worker : byThread.values()) {
            if (!worker.gone || !worker.thread.isAlive()) continue;
            if (worker.detached && IdleWaiter.keepsRunning(worker.thread)) return true;
            orphans++;
        }
        return orphans > MAX_ORPHANS;
    }

    /** Whether a thread has outlived its process since this was last asked. It may hold the lock of a class. */
    public static boolean hadSurvivors() {
        boolean survived = ended.stream()
                .anyMatch(worker -> IdleWaiter.keepsRunning(worker.thread) || IdleWaiter.isBlocked(worker.thread));
        ended.clear();
        return survived;
    }

    /** A new background thread calls this before the app's code. Later calls do nothing. */
    public static void awaitFirstTurn() {
        Worker worker = current();
        if (worker == null || worker.begun) return;
        worker.begun = true;
        worker.yieldTurn();
    }

    public static void sleep(long millis) throws InterruptedException {
        Worker worker = current();
        if (worker == null) {
            Thread.sleep(millis);
            return;
        }
        sleepVirtually(worker, Math.max(millis, 1));
        if (Thread.interrupted()) throw new InterruptedException();
    }

    /** Lets other threads run, and a millisecond pass. */
    public static void preempt() {
        Worker worker = current();
        if (worker != null) sleepVirtually(worker, 1);
    }

    public static void await(Object monitor, long millis) throws InterruptedException {
        Worker worker = current();
        if (worker == null) monitor.wait(millis);
        else worker.await(monitor, millis == 0 ? Clock.NEVER : Clock.afterMillis(millis));
    }

    /** Ends every background thread, as far as a thread can be made to end. */
    public static void endAll() {
        List<Worker> ending =
                workers.stream().filter(worker -> !isShared(worker.thread)).toList();
        workers.removeAll(ending);
        ended.addAll(ending);
        ProcessExit.markOrphans(ending.stream().map(worker -> worker.thread).toList());
        ending.forEach(worker -> worker.gone = true);
        mainIsDriving = true;
        ending.forEach(Worker::end);
        IdleWaiter.await(ending);
        mainIsDriving = false;
        lastTurn = 0;
        main.takePermit();
        Thread.interrupted();
    }

    static Worker current() {
        return workerOf(Thread.currentThread());
    }

    /** Null for a thread that is not the app's. */
    static Worker workerOf(Thread thread) {
        return byThread.get(thread);
    }

    /** Whether this is the id of one of the app's background threads, in this process or an earlier one. */
    static boolean isWorker(long threadId) {
        return byThread.values().stream().anyMatch(worker -> worker != main && worker.hasId(threadId));
    }

    static void mainBeginsWork() {
        mainBusySince = Clock.now();
    }

    private static void sleepVirtually(Worker worker, long millis) {
        long until = Clock.afterMillis(millis);
        boolean unparked = false;
        while (Clock.now() < until && !worker.thread.isInterrupted()) unparked |= park(worker, until);
        if (unparked) worker.unpark(); // That was meant for its next park.
    }

    /** Returns whether the thread was unparked. */
    static boolean park(Worker worker, long until) {
        if (worker != main) return worker.park(until);
        main.deadline = until;
        try {
            // A thread that runs beside this one may be about to unpark it.
            for (awaitIdle(); !main.takePermit(); awaitIdle()) {
                if (Clock.now() >= until || main.thread.isInterrupted()) return false;
                if (ProcessExit.isPending()) throw new ProcessExit.Killed();
                if (!tryToUnblockMain()) ProcessExit.hang(main.thread);
            }
            return true;
        } finally {
            main.deadline = Clock.NEVER;
        }
    }

    static void awaitIdle() {
        if (workers.isEmpty()) return;
        boolean driving = mainIsDriving;
        if (onMainThread()) mainIsDriving = true;
        IdleWaiter.await(workers);
        if (onMainThread()) mainIsDriving = driving;
    }

    /** Gives one turn and waits for its end; false if no thread wants one. */
    static boolean runOne() {
        awaitIdle();
        synchronized (driver) {
            Worker next = null;
            for (Worker worker : workers) {
                if (worker.wantsTurn() && (next == null || next.order <= lastTurn && worker.order > lastTurn))
                    next = worker;
            }
            if (next == null) return false;
            lastTurn = next.order;
            next.giveTurn();
        }
        awaitIdle();
        return true;
    }

    static long nextDeadline() {
        long next = Clock.NEVER;
        for (Worker worker : workers) next = Math.min(next, worker.deadline);
        return next;
    }

    /** Gives a turn or advances the clock while the main thread is blocked; false once that has become an ANR. */
    static boolean tryToUnblockMain() {
        if (runOne()) return true;
        long next = Math.min(nextDeadline(), main.deadline);
        if (workers.stream().anyMatch(worker -> worker.detached)) next = Math.min(next, passRealTime());
        // We hold work at the gate ourselves, so it must not cause an ANR.
        if (isPastAnr(next)) return Gate.releaseAll();
        Clock.advanceTo(next);
        return true;
    }

    static boolean isPastAnr(long moment) {
        return moment - mainBusySince > ANR_NANOS;
    }

    static long passRealTime() {
        try {
            Thread.sleep(REAL_TIME_STEP_MS);
        } catch (InterruptedException early) {
            Thread.currentThread().interrupt();
        }
        return Clock.afterMillis(REAL_TIME_STEP_MS);
    }

    /** The JDK keeps these in static pools, which the next process uses too. */
    private static boolean isShared(Thread thread) {
        return thread instanceof ForkJoinWorkerThread forked && forked.getPool() == ForkJoinPool.commonPool()
                || thread.getName().equals("CompletableFutureDelayScheduler")
                || thread.getName().startsWith("ForkJoinPool.commonPool");
    }

    private static synchronized void register(Thread thread, Worker worker) {
        Map<Thread, Worker> copy = new IdentityHashMap<>(byThread);
        copy.keySet().removeIf(known -> known.getState() == Thread.State.TERMINATED);
        copy.put(thread, worker);
        byThread = copy;
        workers.removeIf(known -> known.thread.getState() == Thread.State.TERMINATED);
    }

    static synchronized void adopt(Thread thread) {
        Worker worker = new Worker(thread, ++started);
        register(thread, worker);
        workers.add(worker);
    }
}
