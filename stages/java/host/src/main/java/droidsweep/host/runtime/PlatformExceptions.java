package droidsweep.host.runtime;

import java.util.Arrays;

/** Marks an exception that the host throws because a phone would, so that it is not taken for a device limit. */
public final class PlatformExceptions {
    private PlatformExceptions() {}

    /** Removes the host's frames from the top of its stack trace, and returns it. */
    public static <T extends Throwable> T mark(T thrown) {
        thrown.setStackTrace(Arrays.stream(thrown.getStackTrace())
                .dropWhile(frame -> isHostFrame(frame) || frame.getModuleName() != null)
                .toArray(StackTraceElement[]::new));
        return thrown;
    }

    /** Whether the frame is the host's or Robolectric's. */
    public static boolean isHostFrame(StackTraceElement frame) {
        String name = frame.getClassName();
        return name.startsWith("droidsweep.host.") || name.startsWith("org.robolectric.");
    }
}
