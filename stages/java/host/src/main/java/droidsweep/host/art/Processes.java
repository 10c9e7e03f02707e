package droidsweep.host.art;

import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.loading.Reroute;
import droidsweep.host.runtime.ProcessExit;
import java.io.File;
import java.io.IOException;
import java.lang.Thread.UncaughtExceptionHandler;
import java.util.List;
import java.util.Set;

/** The end of the app's process, and the start of others. */
public final class Processes {
    /** What apps try to run that an ordinary phone lacks too. */
    private static final Set<String> ROOT_TOOLS = Set.of("su", "busybox", "magisk");

    private static final UncaughtExceptionHandler KILL_APPLICATION = (thread, thrown) -> {
        ProcessExit.crash(thread, thrown);
        ProcessExit.exit(10);
    };

    private static volatile UncaughtExceptionHandler appsHandler = KILL_APPLICATION;

    private Processes() {}

    static void reset() {
        appsHandler = KILL_APPLICATION;
    }

    /** Kept and never called, so that a crash reporter cannot swallow a crash. */
    @Reroute(Thread.class)
    public static void setDefaultUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
        appsHandler = handler;
    }

    @Reroute(Thread.class)
    public static UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() {
        return appsHandler;
    }

    @Reroute(Thread.class)
    public static void stop(Thread thread) {
        throw new UnsupportedOperationException();
    }

    @Reroute(Thread.class)
    public static void suspend(Thread thread) {
        throw new UnsupportedOperationException();
    }

    @Reroute(Thread.class)
    public static void resume(Thread thread) {
        throw new UnsupportedOperationException();
    }

    @Reroute(System.class)
    public static void exit(int status) {
        ProcessExit.exit(status);
    }

    @Reroute(Runtime.class)
    public static void exit(Runtime runtime, int status) {
        ProcessExit.exit(status);
    }

    @Reroute(Runtime.class)
    public static void halt(Runtime runtime, int status) {
        ProcessExit.exit(status);
    }

    /** An app may kill no process but its own. */
    @Reroute(android.os.Process.class)
    public static void killProcess(int pid) {
        if (pid == android.os.Process.myPid()) ProcessExit.exit(0);
    }

    @Reroute(android.os.Process.class)
    public static void sendSignal(int pid, int signal) {
        if (signal == android.os.Process.SIGNAL_KILL) killProcess(pid);
    }

    /** Android kills a process, so such hooks do not run there either. */
    @Reroute(Runtime.class)
    public static void addShutdownHook(Runtime runtime, Thread hook) {}

    @Reroute(Runtime.class)
    public static Process exec(Runtime runtime, String command) throws IOException {
        return exec(runtime, command.trim().split("\\s+"));
    }

    @Reroute(Runtime.class)
    public static Process exec(Runtime runtime, String command, String[] environment) throws IOException {
        return exec(runtime, command);
    }

    @Reroute(Runtime.class)
    public static Process exec(Runtime runtime, String command, String[] environment, File folder) throws IOException {
        return exec(runtime, command);
    }

    @Reroute(Runtime.class)
    public static Process exec(Runtime runtime, String[] command, String[] environment) throws IOException {
        return exec(runtime, command);
    }

    @Reroute(Runtime.class)
    public static Process exec(Runtime runtime, String[] command, String[] environment, File folder)
            throws IOException {
        return exec(runtime, command);
    }

    @Reroute(ProcessBuilder.class)
    public static Process start(ProcessBuilder builder) throws IOException {
        return exec(Runtime.getRuntime(), builder.command().toArray(String[]::new));
    }

    @Reroute(Runtime.class)
    public static Process exec(Runtime runtime, String[] command) throws IOException {
        if (LogReader.plays(List.of(command))) return new LogReader(List.of(command));
        String failure = "Cannot run program \"" + command[0] + "\": error=2, No such file or directory";
        if (ROOT_TOOLS.contains(new File(command[0]).getName())) throw new IOException(failure);
        throw new IOException(failure, new DeviceLimit("it runs the program " + command[0]));
    }
}
