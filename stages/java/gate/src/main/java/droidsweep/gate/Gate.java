package droidsweep.gate;

import java.io.File;

/**
 * Goes into a copy of the app, where each site has a call of `enter` or `leave`. APEChecker's wait (section 3.5) is a wait
 * for a file to go, and its signal is adb removing that file: apps may look into /data/local/tmp, and need no
 * permission for it.
 */
public final class Gate {
    private static final String FLAG = "/data/local/tmp/droidsweep-hold-";
    private static final int POLL_MS = 20;
    /** Well below the five seconds after which Android calls the app hung. */
    private static final int MAIN_PATIENCE_MS = 2_000;

    private Gate() {}

    /** These two take no argument, so that the caller needs no free register. */
    public static void enter() {
        pass(new Throwable().getStackTrace()[1], "");
    }

    public static void leave() {
        pass(new Throwable().getStackTrace()[1], ".return");
    }

    private static void pass(StackTraceElement caller, String end) {
        File flag = new File(FLAG.concat(caller.getClassName())
                .concat(".")
                .concat(caller.getMethodName())
                .concat(end));
        if (!flag.exists()) return;
        Thread main = mainThread();
        if (main == null || main == Thread.currentThread()) return;
        boolean interrupted = false;
        // An idle main thread counts as runnable. One that waits may be waiting for this work, and a hold must not hang
        // it.
        for (int blockedMs = 0; flag.exists() && blockedMs < MAIN_PATIENCE_MS; ) {
            try {
                Thread.sleep(POLL_MS);
            } catch (InterruptedException early) {
                interrupted = true;
            }
            blockedMs = isWaitingForWork(main) ? blockedMs + POLL_MS : 0;
        }
        if (interrupted) Thread.currentThread().interrupt();
    }

    private static boolean isWaitingForWork(Thread main) {
        if (main.getState() == Thread.State.RUNNABLE) return false;
        for (StackTraceElement frame : main.getStackTrace()) {
            if (frame.getMethodName().equals("dispatchMessage")) return true;
        }
        return false;
    }

    private static Thread mainThread() {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("main")) return thread;
        }
        return null;
    }
}
