package droidsweep.translator;

import com.android.tools.smali.dexlib2.iface.ClassDef;
import com.android.tools.smali.dexlib2.iface.Method;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;

/** The lists that go with the classes: the app's own methods, numbered for coverage, and the methods that failed. */
final class Tables {
    private static final Pattern GENERATED = Pattern.compile(".*\\.(R|R\\$[a-z]+|BuildConfig|Manifest(\\$[a-z]+)?)");

    final Map<String, Integer> methods = new LinkedHashMap<>();
    final NavigableMap<String, String> failed = new ConcurrentSkipListMap<>();
    private final Map<String, Integer> firstNumbers = new HashMap<>();

    private final String ownPrefix;
    private final List<String> libraryPrefixes;

    Tables(String appPackage, List<String> libraryPrefixes) {
        this.ownPrefix = appPackage + ".";
        this.libraryPrefixes = libraryPrefixes;
    }

    /** An obfuscated class cannot be told from the app's own, and counts as such. */
    boolean isOwn(ClassDef type) {
        String name = Names.internal(type.getType()).replace('/', '.');
        if (GENERATED.matcher(name).matches()) return false;
        return name.startsWith(ownPrefix) || libraryPrefixes.stream().noneMatch(name::startsWith);
    }

    /** Numbers a class's methods. Every class is added before any is translated, so that threads only read. */
    void add(ClassDef type) {
        if (!isOwn(type)) return;
        firstNumbers.put(Names.internal(type.getType()), methods.size());
        for (Method method : type.getMethods()) {
            if (method.getImplementation() != null) methods.putIfAbsent(Names.qualified(method), methods.size());
        }
    }

    int number(Method method) {
        return methods.get(Names.qualified(method));
    }

    /** -1 for a class that has no probes. */
    int firstNumber(String name) {
        return firstNumbers.getOrDefault(name, -1);
    }

    boolean hasFailed(String name) {
        String prefix = name.replace('/', '.') + ".";
        String next = failed.ceilingKey(prefix);
        return next != null && next.startsWith(prefix);
    }
}
