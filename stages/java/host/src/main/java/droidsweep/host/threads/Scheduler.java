package droidsweep.host.threads;

import droidsweep.host.process.Death;
import droidsweep.host.time.Clock;
import droidsweep.host.time.JdkHooks;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;

/**
 * The rule for background threads. A thread that starts or wakes waits for a turn. Turns are given one at a time, in
 * the order of the threads' birth, when the main thread is idle or blocked. A turn lasts until the thread blocks.
 */
public final class Scheduler {
    /** Android's limit for a main thread that takes no input. */
    private static final long ANR_NANOS = 5_000 * Clock.NANOS_PER_MS;

    private static final long REAL_TIME_STEP_MS = 10;
    private static final int MAX_ORPHANS = 32;

    private static final List<Worker> workers = new CopyOnWriteArrayList<>();
    /** Replaced on change, so that a look-up takes no lock. It also holds the threads of ended processes. */
    private static volatile Map<Thread, Worker> byThread = new IdentityHashMap<>();

    private static final Object driver = new Object();
    private static long born;
    private static long lastTurn;

    static Worker main;
    /** The main thread is inside the scheduler, so its waiting is not the app's. */
    static volatile boolean mainIsDriving;

    private static volatile long mainBusySince;

    private Scheduler() {}

    /** Makes the calling thread the app's main thread. Threads that it starts from now on are the app's. */
    public static void install() {
        main = new Worker(Thread.currentThread(), 0);
        main.begun = true;
        register(main.thread, main);
        JdkHooks.active = new Hooks();
    }

    public static boolean onMainThread() {
        return Thread.currentThread() == main.thread;
    }

    /** Whether the calling thread belongs to a process that has ended. */
    public static boolean isOrphan() {
        Worker worker = current();
        return worker != null && worker.gone;
    }

    /** Whether threads of ended processes would not end: one that still runs, or many that are frozen. */
    public static boolean isBurdened() {
        int orphans = 0;
        for (Worker worker : byThread.values()) {
            if (!worker.gone || !worker.thread.isAlive()) continue;
            if (worker.detached && Quiet.keepsRunning(worker.thread)) return true;
            orphans++;
        }
        return orphans > MAX_ORPHANS;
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
        doze(worker, Math.max(millis, 1));
        if (Thread.interrupted()) throw new InterruptedException();
    }

    /** Lets other threads run, and a millisecond pass. */
    public static void preempt() {
        Worker worker = current();
        if (worker != null) doze(worker, 1);
    }

    public static void await(Object monitor, long millis) throws InterruptedException {
        Worker worker = current();
        if (worker == null) monitor.wait(millis);
        else worker.await(monitor, millis == 0 ? Clock.NEVER : Clock.afterMillis(millis));
    }

    /** Ends every background thread, as far as a thread can be made to end. */
    public static void endAll() {
        List<Worker> doomed =
                workers.stream().filter(worker -> !isShared(worker.thread)).toList();
        workers.removeAll(doomed);
        doomed.forEach(worker -> worker.gone = true);
        mainIsDriving = true;
        doomed.forEach(Worker::end);
        Quiet.await(doomed);
        mainIsDriving = false;
        lastTurn = 0;
        main.takePermit();
        Thread.interrupted();
    }

    static Worker current() {
        return byThread.get(Thread.currentThread());
    }

    /** Whether this is the id of one of the app's background threads, in this life or an earlier one. */
    static boolean isWorker(long threadId) {
        return byThread.values().stream().anyMatch(worker -> worker != main && worker.hasId(threadId));
    }

    static void mainBeginsWork() {
        mainBusySince = Clock.now();
    }

    private static void doze(Worker worker, long millis) {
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
            while (!main.takePermit()) {
                if (Clock.now() >= until || main.thread.isInterrupted()) return false;
                if (Death.isPending()) throw new Death.Gone();
                if (!relieveMain()) Death.hang(main.thread);
            }
            return true;
        } finally {
            main.deadline = Clock.NEVER;
        }
    }

    static void awaitQuiet() {
        if (workers.isEmpty()) return;
        boolean driving = mainIsDriving;
        if (onMainThread()) mainIsDriving = true;
        Quiet.await(workers);
        if (onMainThread()) mainIsDriving = driving;
    }

    /** Gives one turn and waits for its end; false if no thread wants one. */
    static boolean runOne() {
        awaitQuiet();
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
        awaitQuiet();
        return true;
    }

    static long nextDeadline() {
        long next = Clock.NEVER;
        for (Worker worker : workers) next = Math.min(next, worker.deadline);
        return next;
    }

    /** One step of what may free the blocked main thread; false once it has been blocked for too long. */
    static boolean relieveMain() {
        if (runOne()) return true;
        long next = Math.min(nextDeadline(), main.deadline);
        if (workers.stream().anyMatch(worker -> worker.detached)) next = Math.min(next, passRealTime());
        // Held work is the test's doing, so it must not be the cause of a hang.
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

    private static synchronized void adopt(Thread thread) {
        Worker worker = new Worker(thread, ++born);
        register(thread, worker);
        workers.add(worker);
    }

    private static final class Hooks extends JdkHooks {
        @Override
        protected long date() {
            return current() == null ? super.date() : Clock.currentTimeMillis();
        }

        @Override
        protected long ticks() {
            return current() == null ? super.ticks() : Clock.nanoTime();
        }

        @Override
        protected void pause(long millis) throws InterruptedException {
            Scheduler.sleep(millis);
        }

        @Override
        protected void await(Object monitor, long millis) throws InterruptedException {
            Scheduler.await(monitor, millis);
        }

        @Override
        protected boolean parked(long nanos) {
            Worker worker = current();
            if (worker != null) Scheduler.park(worker, nanos == 0 ? Clock.NEVER : Clock.after(nanos));
            return worker != null;
        }

        @Override
        protected boolean unparked(Thread thread) {
            Worker worker = byThread.get(thread);
            if (worker != null) worker.unpark();
            return worker != null;
        }

        @Override
        protected void starting(Thread thread) {
            Worker parent = current();
            if (parent == null || byThread.containsKey(thread)) return;
            parent.checkAlive();
            if (!thread.getClass().getName().equals("jdk.internal.misc.InnocuousThread")) adopt(thread);
        }

        @Override
        protected void running() {
            awaitFirstTurn();
        }

        @Override
        protected void exiting() {
            Worker worker = current();
            if (worker == null) return;
            // Its joiners wake only after this, so the scheduler must still wait for the thread's true end.
            worker.detached = false;
            Quiet.signal();
        }
    }
}
