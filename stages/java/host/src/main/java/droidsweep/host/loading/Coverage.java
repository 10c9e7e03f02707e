package droidsweep.host.loading;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Which of the app's own methods have been entered. The translator starts each of them with a call to `enter`. */
public final class Coverage {
    private static List<String> methods = List.of();
    private static boolean[] seen = {};
    /** Those that are seen, or none while there is a watcher. So the usual entry costs one load. */
    private static boolean[] skipped = {};

    private static int[] fresh = {};
    private static int freshCount;
    private static volatile Consumer<String> watcher;

    private Coverage() {}

    public static void enter(int method) {
        if (!skipped[method]) report(method);
    }

    /** Tells `listener` of every entry, as "package.Class.method", on the entering thread. Null ends that. */
    public static synchronized void watch(Consumer<String> listener) {
        watcher = listener;
        skipped = listener == null ? seen : new boolean[seen.length];
    }

    /** The methods entered for the first time since `clear`, as indices into the table. Each is returned once. */
    public static synchronized int[] drain() {
        int[] drained = Arrays.copyOf(fresh, freshCount);
        freshCount = 0;
        Arrays.sort(drained); // The order of arrival depends on the threads.
        return drained;
    }

    public static synchronized void clear() {
        Arrays.fill(seen, false);
        freshCount = 0;
    }

    /** As "package.Class.method(descriptor)". */
    public static String name(int method) {
        return methods.get(method);
    }

    static synchronized void use(List<String> table) {
        methods = table;
        skipped = seen = new boolean[table.size()];
        fresh = new int[table.size()];
        freshCount = 0;
    }

    private static void report(int method) {
        if (!seen[method]) record(method);
        Consumer<String> current = watcher;
        if (current != null) current.accept(site(method));
    }

    private static String site(int method) {
        String name = name(method);
        return name.substring(0, name.indexOf('('));
    }

    private static synchronized void record(int method) {
        if (seen[method]) return;
        seen[method] = true;
        fresh[freshCount++] = method;
    }
}
