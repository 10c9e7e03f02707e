package droidsweep.translator;

import com.android.tools.smali.dexlib2.iface.ClassDef;
import com.android.tools.smali.dexlib2.iface.Method;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The lists that go with the classes: the app's own methods, numbered for coverage, and the methods that failed. */
final class Tables {
    private static final Pattern GENERATED = Pattern.compile(".*\\.(R|R\\$[a-z]+|BuildConfig|Manifest(\\$[a-z]+)?)");

    final Map<String, Integer> methods = new LinkedHashMap<>();
    final Map<String, String> failed = new LinkedHashMap<>();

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

    int number(Method method) {
        return methods.computeIfAbsent(Names.qualified(method), unused -> methods.size());
    }
}
