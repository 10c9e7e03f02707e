package droidsweep.host.threads;

import droidsweep.host.time.Clock;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.Set;

/** Waits until every background thread is blocked or has ended. It asks only the JVM, so it works on any OS. */
final class IdleWaiter {
    private static final long CPU_TIMEOUT_NANOS = 4_000 * Clock.NANOS_PER_MS;
    private static final long IO_TIMEOUT_NANOS = 3_000 * Clock.NANOS_PER_MS;
    private static final long END_TIMEOUT_NANOS = 100 * Clock.NANOS_PER_MS;
    private static final long FIRST_LOOK_NANOS = 20 * Clock.NANOS_PER_MS;
    /** Native methods in which a thread waits for a peer that may never come. */
    private static final Set<String> LISTENING = Set.of("accept", "accept0", "implAccept", "doSelect", "receive");

    private static final Object changed = new Object();
    private static volatile long changes;

    private IdleWaiter() {}

    /** Loads the management classes, which are slow to start, only if a thread is slow. */
    static final class Jvm {
        static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

        @SuppressWarnings("deprecation") // threadId() came after JDK 17
        static long cpuNanos(Thread thread) {
            return THREADS.getThreadCpuTime(thread.getId());
        }

        /**
         * The id of the thread that holds the monitor which this one is blocked on, unless it is a Worker's; else -1.
         */
        @SuppressWarnings("deprecation") // threadId() came after JDK 17
        static long lockOwner(Thread thread) {
            ThreadInfo info = THREADS.getThreadInfo(thread.getId());
            if (info == null || info.getThreadState() != Thread.State.BLOCKED || info.getLockInfo() == null) return -1;
            return info.getLockInfo().getClassName().equals(Worker.class.getName()) ? -1 : info.getLockOwnerId();
        }
    }

    static void signal() {
        synchronized (changed) {
            changes++;
            changed.notifyAll();
        }
    }

    static void await(List<Worker> workers) {
        // Twice, since one pass can miss work that is handed from a later thread to an earlier one.
        for (int idlePasses = 0; idlePasses < 2; idlePasses++) {
            for (Worker worker : workers) {
                if (worker.detached || !isBusy(worker)) continue;
                awaitOne(worker);
                idlePasses = -1;
            }
        }
    }

    /** A thread whose socket has just been closed needs a moment to notice. */
    static boolean keepsRunning(Thread thread) {
        long began = System.nanoTime();
        while (thread.getState() == Thread.State.RUNNABLE) {
            if (System.nanoTime() - began > END_TIMEOUT_NANOS) return true;
            pause(changes);
        }
        return false;
    }

    static boolean isBlocked(Thread thread) {
        return thread.isAlive() && thread.getState() != Thread.State.TERMINATED;
    }

    private static boolean isBusy(Worker worker) {
        Thread thread = worker.thread;
        if (worker.phase == Worker.Phase.READY) return false;
        if (worker.phase == Worker.Phase.PARKED && thread.getState() == Thread.State.WAITING)
            return thread.isInterrupted();
        return switch (thread.getState()) {
            case NEW, TERMINATED -> false;
            case RUNNABLE -> true;
            case BLOCKED -> worker.phase == Worker.Phase.PARKED || !waitsForAppsLock(thread);
            case WAITING, TIMED_WAITING -> thread.isInterrupted();
        };
    }

    /** A thread that waits for another of the app's is idle. The host and the JVM hold their locks only briefly. */
    private static boolean waitsForAppsLock(Thread thread) {
        long owner = Jvm.lockOwner(thread);
        return Scheduler.isWorker(owner) || Scheduler.main.hasId(owner);
    }

    private static void awaitOne(Worker worker) {
        long began = System.nanoTime();
        long firstCpu = -1;
        long lastCpu = -1;
        long lastProgress = began;
        boolean listened = false;
        for (long seen = changes; isBusy(worker); seen = changes) {
            pause(seen);
            long now = System.nanoTime();
            if (now - began < FIRST_LOOK_NANOS) {
                // Two looks in a row, since a peer that is already there lets the call return at once.
                boolean listens = changes == seen && isListening(worker.thread);
                worker.detached = listens && listened;
                if (worker.detached) return;
                listened = listens;
                continue;
            }
            long cpu = Jvm.cpuNanos(worker.thread);
            if (firstCpu < 0) firstCpu = cpu;
            if (cpu != lastCpu) lastProgress = now;
            lastCpu = cpu;
            long stalled = now - lastProgress;
            if (cpu - firstCpu > CPU_TIMEOUT_NANOS
                    || stalled > IO_TIMEOUT_NANOS
                    || stalled > FIRST_LOOK_NANOS && isListening(worker.thread)) {
                worker.detached = true;
                return;
            }
        }
    }

    private static boolean isListening(Thread thread) {
        StackTraceElement[] frames = thread.getStackTrace();
        if (frames.length == 0 || !frames[0].isNativeMethod() || !isOfSockets(frames[0])) return false;
        for (StackTraceElement frame : frames) {
            if (isOfSockets(frame) && LISTENING.contains(frame.getMethodName())) return true;
        }
        return false;
    }

    private static boolean isOfSockets(StackTraceElement frame) {
        return frame.getClassName().startsWith("sun.nio.ch.")
                || frame.getClassName().startsWith("java.net.");
    }

    /** A thread that blocks where the host has no hook sends no signal, hence the time limit. */
    private static void pause(long seen) {
        boolean interrupted = Thread.interrupted();
        synchronized (changed) {
            try {
                if (changes == seen) changed.wait(1);
            } catch (InterruptedException early) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
    }
}
