package droidsweep.host.runtime;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Records why the app's process must end. The first cause counts; the main loop stops as soon as there is one. */
public final class ProcessExit {
    /** {@code kind} is "crash", "anr" or "exit". */
    public record Cause(String kind, String thread, Throwable thrown, StackTraceElement[] frames) {}

    /** Unwinds a thread whose process is ending. */
    public static final class Killed extends Error {
        private static final long serialVersionUID = 1;

        public Killed() {
            super(null, null, false, false);
        }
    }

    private static final List<WeakReference<Thread>> orphans = new CopyOnWriteArrayList<>();

    private static volatile Cause cause;
    /** Dropped at a crash, so that there is room to report one that filled the heap. */
    private static byte[] reserve;

    private ProcessExit() {}

    public static void crash(Thread thread, Throwable thrown) {
        reserve = null;
        if (!(thrown instanceof Killed)) record(new Cause("crash", thread.getName(), thrown, null));
    }

    /** The app ends its own process. Never returns. */
    public static void exit(int status) {
        record(new Cause("exit", Thread.currentThread().getName(), null, null));
        throw new Killed();
    }

    /** Called by the main thread when it finds itself blocked for too long. Never returns. */
    public static void hang(Thread main) {
        recordHang(main);
        throw new Killed();
    }

    public static void recordHang(Thread main) {
        record(new Cause("anr", main.getName(), null, main.getStackTrace()));
    }

    public static boolean isPending() {
        return cause != null;
    }

    /** The cause, or null. */
    public static Cause pending() {
        return cause;
    }

    /** Marks the threads of a process that has ended. What they throw from now on does not end the next process. */
    public static void markOrphans(List<Thread> threads) {
        orphans.removeIf(orphan -> orphan.refersTo(null));
        orphans.addAll(threads.stream().map(WeakReference::new).toList());
    }

    /** Whether the calling thread belongs to a process that has ended. */
    public static boolean isOrphan() {
        for (WeakReference<Thread> orphan : orphans) {
            if (orphan.refersTo(Thread.currentThread())) return true;
        }
        return false;
    }

    public static synchronized void forget() {
        cause = null;
    }

    public static void reserveMemory() {
        if (reserve == null) reserve = new byte[8 << 20];
    }

    private static synchronized void record(Cause found) {
        if (cause == null && !isOrphan()) cause = found;
    }
}
