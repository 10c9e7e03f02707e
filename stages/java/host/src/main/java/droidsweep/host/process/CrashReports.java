package droidsweep.host.process;

import droidsweep.host.loading.Statics;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.ProcessExit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Writes crashes and hangs as a phone's log does. The host's and Robolectric's frames are left out, except that a
 * throwable which one of them caused keeps that frame on top: it marks a limit of this device.
 */
public final class CrashReports {
    private static final int MAX_FRAMES = 200;
    private static final int MAX_MESSAGE = 4_000;
    private static final String ROBO = "$$robo$$";
    private static final List<String> MAIN_LOOP = List.of(
            "android.os.Looper.loop(Looper.java)",
            "android.app.ActivityThread.main(ActivityThread.java)",
            "com.android.internal.os.ZygoteInit.main(ZygoteInit.java)");
    /** These only pass a call on, to the JDK or to Android's own native code. */
    private static final List<String> TRANSPARENT = List.of(
            "droidsweep.host.art.",
            "droidsweep.host.loading.",
            "droidsweep.host.time.",
            "droidsweep.host.threads.",
            "org.robolectric.shadows.ShadowNative",
            "org.robolectric.nativeruntime.");

    private static final List<String> PLUMBING =
            List.of("jdk.internal.reflect.", "java.lang.invoke.", "jdk.proxy", "jdk.internal.misc.Unsafe");

    private CrashReports() {}

    public static String of(ProcessExit.Cause cause, String packageName) {
        StringBuilder report = new StringBuilder();
        if (cause.thrown() == null) {
            report.append("ANR in ").append(packageName).append("\n\"main\" prio=5 tid=1\n");
            append(report, clean(cause.frames()));
            return report.toString();
        }
        report.append("FATAL EXCEPTION: ")
                .append(cause.thread())
                .append("\nProcess: ")
                .append(packageName)
                .append('\n');
        return report.append(stackOf(cause.thrown())).toString();
    }

    /** A throwable and its causes, as a phone prints them. */
    public static String stackOf(Throwable outermost) {
        StringBuilder report = new StringBuilder();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable thrown = outermost; thrown != null && seen.add(thrown); thrown = thrown.getCause()) {
            report.append(seen.size() == 1 ? "" : "Caused by: ")
                    .append(heading(thrown))
                    .append('\n');
            List<String> frames = clean(thrown.getStackTrace());
            StackTraceElement origin = hostOrigin(thrown);
            if (origin != null) frames.add(0, format(origin));
            append(report, frames);
        }
        return report.toString();
    }

    private static String heading(Throwable thrown) {
        String heading;
        try {
            heading = String.valueOf(thrown.toString());
        } catch (RuntimeException | Error appsOwnOverride) {
            heading = thrown.getClass().getName();
        }
        return heading.length() > MAX_MESSAGE ? heading.substring(0, MAX_MESSAGE) : heading;
    }

    private static void append(StringBuilder report, List<String> frames) {
        frames.stream()
                .limit(MAX_FRAMES)
                .forEach(frame -> report.append("\tat ").append(frame).append('\n'));
    }

    /** The frame of the host's that threw, unless a phone throws the same there. */
    private static StackTraceElement hostOrigin(Throwable thrown) {
        if (thrown instanceof VirtualMachineError
                || thrown instanceof IOException
                || thrown.getClass().getName().startsWith("android.")) {
            return null;
        }
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getModuleName() != null || frame.getClassName().startsWith("com.google.common.")) continue;
            if (!PlatformExceptions.isHostFrame(frame)) return null;
            boolean missing = thrown instanceof UnsupportedOperationException || thrown instanceof UnsatisfiedLinkError;
            return missing || !startsWithAny(frame, TRANSPARENT) ? frame : null;
        }
        return null;
    }

    private static List<String> clean(StackTraceElement[] frames) {
        List<String> kept = new ArrayList<>();
        boolean onMain = false;
        for (int i = 0; i < frames.length; i++) {
            StackTraceElement frame = frames[i];
            onMain = frame.getClassName().equals("droidsweep.host.Main");
            if (onMain) break;
            boolean hostsReflection = frame.getClassName().startsWith("java.lang.reflect.")
                    && i + 1 < frames.length
                    && PlatformExceptions.isHostFrame(frames[i + 1]);
            // Instrumentation puts a stub without line numbers in front of each method.
            boolean stub = frame.getLineNumber() == -1
                    && frame.getClassLoaderName() != null
                    && frame.getClassLoaderName().equals("app")
                    && i > 0
                    && isBodyOf(frames, i);
            if (PlatformExceptions.isHostFrame(frame)
                    || startsWithAny(frame, PLUMBING)
                    || hostsReflection
                    || stub
                    || i > 0 && Statics.isEntry(frames[i - 1])
                    || frame.getClassName().contains("$$Reflector")) {
                continue;
            }
            kept.add(format(frame));
        }
        if (onMain) kept.addAll(MAIN_LOOP);
        return kept;
    }

    /** Whether the nearest framework frame above is the real body of this one. */
    private static boolean isBodyOf(StackTraceElement[] frames, int stub) {
        for (int i = stub - 1; i >= 0; i--) {
            if (PlatformExceptions.isHostFrame(frames[i]) || frames[i].getModuleName() != null) continue;
            return frames[i].getClassName().equals(frames[stub].getClassName())
                    && plainName(frames[i]).equals(plainName(frames[stub]));
        }
        return false;
    }

    private static String format(StackTraceElement frame) {
        String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
        String place = frame.isNativeMethod()
                ? "Native Method"
                : frame.getLineNumber() >= 0 ? file + ":" + frame.getLineNumber() : file;
        return frame.getClassName() + "." + plainName(frame) + "(" + place + ")";
    }

    private static String plainName(StackTraceElement frame) {
        String name = frame.getMethodName();
        if (name.startsWith(ROBO)) {
            String prefix = ROBO + frame.getClassName().replace('.', '_').replace('$', '_') + "$";
            name = name.substring(name.startsWith(prefix) ? prefix.length() : ROBO.length())
                    .replace("$nativeBinding", "");
        }
        return name.equals("__constructor__") ? "<init>" : name.equals("__staticInitializer__") ? "<clinit>" : name;
    }

    private static boolean startsWithAny(StackTraceElement frame, List<String> prefixes) {
        return prefixes.stream().anyMatch(frame.getClassName()::startsWith);
    }
}
