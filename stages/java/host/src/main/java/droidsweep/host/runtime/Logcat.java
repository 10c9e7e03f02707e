package droidsweep.host.runtime;

import android.util.Log;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Android's log: its last entries since the last observation. The property droidsweep.logcat also prints them all. */
public final class Logcat {
    public static final boolean ENABLED = Boolean.getBoolean("droidsweep.logcat");
    /** The host's own standard error, which is no part of the app's log. */
    public static final PrintStream HOST = System.err;
    /** Where logd cuts an entry. */
    public static final int MAX_MESSAGE = 4_000;

    private static final int MAX_ENTRIES = 200;
    private static final Deque<Entry> pending = new ArrayDeque<>();

    public record Entry(char level, String tag, String message, Throwable thrown) {}

    private Logcat() {}

    static void install() {
        String log = "android.util.Log#";
        Patches.run(log + "println_native", call -> print(call.arg(1), call.arg(2), message(call.arg(3)), null));
        Patches.run(log + "printlns", call -> print(call.arg(1), call.arg(2), call.arg(3), call.arg(4)));
        Patches.replace(log + "isLoggable", call -> call.<Integer>arg(1) >= Log.INFO);
        Patches.skip("com.android.internal.os.RuntimeInit#wtf");
    }

    /** Logs what is printed from now on, as RuntimeInit does. */
    public static void takeStandardStreams() {
        System.setOut(new PrintStream(new Lines('I', "System.out", System.out), false, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(new Lines('W', "System.err", System.err), false, StandardCharsets.UTF_8));
    }

    public static synchronized List<Entry> drain() {
        List<Entry> drained = List.copyOf(pending);
        pending.clear();
        return drained;
    }

    private static String message(String message) {
        if (message == null) throw PlatformExceptions.mark(new NullPointerException("println needs a message"));
        return message;
    }

    private static void print(int priority, String tag, String message, Throwable thrown) {
        // It complains of each frame that is drawn in software, which says nothing of the app.
        if ("RippleDrawable".equals(tag)) return;
        char level = "VVVDIWEF".charAt(priority & 7);
        add(level, tag, String.valueOf(message), thrown);
        if (!ENABLED) return;
        HOST.println(level + "/" + tag + ": " + message);
        if (thrown != null) thrown.printStackTrace(HOST);
    }

    private static synchronized void add(char level, String tag, String message, Throwable thrown) {
        if (pending.size() == MAX_ENTRIES) pending.removeFirst();
        pending.add(new Entry(level, tag, message.substring(0, Math.min(message.length(), MAX_MESSAGE)), thrown));
    }

    /** Makes an entry of each line, and passes the bytes on, since they may be the last words of a failing host. */
    private static final class Lines extends OutputStream {
        private final char level;
        private final String tag;
        private final PrintStream original;
        private final ByteArrayOutputStream line = new ByteArrayOutputStream();

        Lines(char level, String tag, PrintStream original) {
            this.level = level;
            this.tag = tag;
            this.original = original;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            original.write(bytes, offset, length);
            for (int i = offset; i < offset + length; i++) {
                if (bytes[i] == '\n') {
                    add(level, tag, line.toString(StandardCharsets.UTF_8), null);
                    line.reset();
                } else if (line.size() < 3 * MAX_MESSAGE) {
                    line.write(bytes[i]);
                }
            }
        }
    }
}
