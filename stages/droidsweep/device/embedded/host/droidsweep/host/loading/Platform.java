package droidsweep.host.loading;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The classes that a phone offers an app. The host's class path has more, which visibility.txt hides. */
final class Platform {
  enum Visibility { FIRST, LAST, HIDDEN, LACKING }

  static final ClassLoader LOADER = Platform.class.getClassLoader();

  private static final Map<String, Visibility> RULES = readRules();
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
    try {
      return visibility(name) == Visibility.HIDDEN ? Optional.empty() : Optional.of(Class.forName(name, false, LOADER));
    } catch (ClassNotFoundException | NoClassDefFoundError absent) {
      return Optional.empty();
    }
  }

  private static Map<String, Visibility> readRules() {
    Map<String, Visibility> rules = new HashMap<>();
    try (InputStream in = Platform.class.getResourceAsStream("visibility.txt")) {
      new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().forEach(line -> {
        if (line.isBlank() || line.startsWith("#")) return;
        String[] words = line.split(" ");
        for (int i = 1; i < words.length; i++) rules.put(words[i], Visibility.valueOf(words[0].toUpperCase(Locale.ROOT)));
      });
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    return rules;
  }
}
