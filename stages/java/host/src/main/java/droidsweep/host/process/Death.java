package droidsweep.host.process;

import droidsweep.host.threads.Scheduler;

/** Records why the app's process must end. The first cause counts; the main loop stops as soon as there is one. */
public final class Death {
    /** {@code kind} is "crash", "anr" or "exit". */
    public record Cause(String kind, String thread, Throwable thrown, StackTraceElement[] frames) {}

    /** Unwinds a thread whose process is ending. */
    public static final class Gone extends Error {
        public Gone() {
            super(null, null, false, false);
        }
    }

    private static volatile Cause cause;
    /** Dropped at a crash, so that there is room to report one that filled the heap. */
    private static byte[] reserve;

    private Death() {}

    public static void crash(Thread thread, Throwable thrown) {
        reserve = null;
        if (!(thrown instanceof Gone)) record(new Cause("crash", thread.getName(), thrown, null));
    }

    /** The app ends its own process. Never returns. */
    public static void exit(int status) {
        record(new Cause("exit", Thread.currentThread().getName(), null, null));
        throw new Gone();
    }

    /** Called by the main thread when it finds itself blocked for too long. Never returns. */
    public static void hang(Thread main) {
        recordHang(main);
        throw new Gone();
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

    static synchronized void forget() {
        cause = null;
    }

    static void reserveMemory() {
        if (reserve == null) reserve = new byte[8 << 20];
    }

    private static synchronized void record(Cause found) {
        if (cause == null && !Scheduler.isOrphan()) cause = found;
    }
}
