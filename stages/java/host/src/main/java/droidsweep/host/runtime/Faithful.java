package droidsweep.host.runtime;

import java.util.Arrays;

/** Marks an exception that the host throws because a phone would, so that it is not taken for a device limit. */
public final class Faithful {
    private Faithful() {}

    /** Removes the host's frames from the top of its stack trace, and returns it. */
    public static <T extends Throwable> T thrown(T thrown) {
        thrown.setStackTrace(Arrays.stream(thrown.getStackTrace())
                .dropWhile(frame -> isHosts(frame) || frame.getModuleName() != null)
                .toArray(StackTraceElement[]::new));
        return thrown;
    }

    /** Whether a phone has no such frame. */
    public static boolean isHosts(StackTraceElement frame) {
        String name = frame.getClassName();
        return name.startsWith("droidsweep.host.") || name.startsWith("org.robolectric.");
    }
}
