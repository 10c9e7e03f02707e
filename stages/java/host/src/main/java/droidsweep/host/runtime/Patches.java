package droidsweep.host.runtime;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides what each framework method does: a patch of the host's, else Robolectric's shadow, else the real code.
 * A method is named "android.os.Outer$Inner#name", which covers all its overloads; a constructor's name is
 * "__constructor__". Patches are registered before {@link Events#BOOT}, and no framework code may run until then.
 */
public final class Patches {
    private static final Map<String, Call.Handler> handlers = new HashMap<>();
    private static final Set<String> real = new HashSet<>();
    private static final List<String> realPrefixes = new ArrayList<>();
    private static final Set<String> shadowed = new HashSet<>();
    private static boolean closed;

    private Patches() {}

    /** A later patch of a method goes in front of an earlier one, which it reaches by {@link Call#proceed}. */
    public static void replace(String method, Call.Handler handler) {
        checkOpen();
        handlers.put(method, Call.chain(handlers.get(method), handler));
    }

    public static void run(String method, Call.Effect effect) {
        replace(method, Call.of(effect));
    }

    /** Makes methods do nothing, and return null, 0 or false. */
    public static void skip(String... methods) {
        for (String method : methods) replace(method, call -> null);
    }

    /** Drops Robolectric's shadows of classes (with their inner classes), of "a.prefix*" or of single methods. */
    public static void useRealCode(String... names) {
        checkOpen();
        for (String name : names) {
            if (name.endsWith("*")) realPrefixes.add(name.substring(0, name.length() - 1));
            else real.add(name);
        }
    }

    /** Exempts classes from a prefix given to {@link #useRealCode}. */
    public static void keepShadow(String... classes) {
        checkOpen();
        shadowed.addAll(List.of(classes));
    }

    static Set<String> patched() {
        return handlers.keySet();
    }

    static void close() {
        closed = true;
    }

    static Call.Handler handler(String method) {
        return handlers.get(method);
    }

    static boolean isRealMethod(String method) {
        return real.contains(method);
    }

    static boolean isRealClass(String name) {
        int inner = name.indexOf('$');
        String outer = inner < 0 ? name : name.substring(0, inner);
        if (real.contains(name) || real.contains(outer)) return true;
        if (shadowed.contains(outer)) return false;
        for (String prefix : realPrefixes) {
            if (name.startsWith(prefix)) return true;
        }
        return false;
    }

    private static void checkOpen() {
        if (closed) throw new IllegalStateException("the framework is running; patch it in install()");
    }
}
