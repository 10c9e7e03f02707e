package droidsweep.host.loading;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The classes that a phone offers an app. The host's class path has more, which visibility.txt hides. */
final class Platform {
    enum Visibility {
        FIRST,
        LAST,
        HIDDEN,
        LACKING
    }

    static final ClassLoader LOADER = Platform.class.getClassLoader();

    private static final Map<String, Visibility> RULES = readRules();
    /** The classes of the device's own API level, where the class path has those of a later one too. */
    private static final Archive FRAMEWORK = openFramework();

    private static final Map<String, Optional<Class<?>>> found = new ConcurrentHashMap<>();

    private Platform() {}

    /** The rule for the class itself, or else for the nearest package around it. */
    static Visibility visibility(String name) {
        for (String prefix = name; ; prefix = prefix.substring(0, prefix.lastIndexOf('.'))) {
            Visibility rule = RULES.get(prefix);
            if (rule != null) return rule;
            if (prefix.indexOf('.') < 0) return Visibility.HIDDEN;
        }
    }

    /** Null if an app cannot see such a class. */
    static Class<?> find(String name) {
        Optional<Class<?>> known = found.get(name);
        if (known == null) found.put(name, known = load(name));
        return known.orElse(null);
    }

    private static Optional<Class<?>> load(String name) {
        if (visibility(name) == Visibility.HIDDEN || isOfLaterLevel(name)) return Optional.empty();
        try {
            return Optional.of(Class.forName(name, false, LOADER));
        } catch (ClassNotFoundException | NoClassDefFoundError absent) {
            return Optional.empty();
        }
    }

    private static boolean isOfLaterLevel(String name) {
        if (FRAMEWORK == null || !name.startsWith("android.") && !name.startsWith("com.android.")) return false;
        return !FRAMEWORK.has(name.replace('.', '/') + ".class");
    }

    private static Archive openFramework() {
        String jar = System.getProperty("droidsweep.framework");
        try {
            return jar == null ? null : new Archive(Path.of(jar));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private static Map<String, Visibility> readRules() {
        Map<String, Visibility> rules = new HashMap<>();
        try (InputStream in = Platform.class.getResourceAsStream("visibility.txt")) {
            new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().forEach(line -> {
                if (line.isBlank() || line.startsWith("#")) return;
                String[] words = line.split(" ");
                for (int i = 1; i < words.length; i++) {
                    rules.put(words[i], Visibility.valueOf(words[0].toUpperCase(Locale.ROOT)));
                }
            });
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
        return rules;
    }
}
