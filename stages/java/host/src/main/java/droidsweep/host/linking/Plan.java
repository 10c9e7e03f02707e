package droidsweep.host.linking;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Which methods of which framework classes must still be linked at run time, because a patch or shadow may take them.
 */
public final class Plan {
    /** {@code callsNatives}: native methods with no shadow go to the native library, and do not return a default. */
    public record Entry(boolean shadowed, boolean callsNatives, Set<String> dynamic) {
        static final Entry PLAIN = new Entry(false, false, Set.of());

        boolean isDynamic(String method) {
            return dynamic.contains(method);
        }
    }

    /** By class name, with dots. */
    final Map<String, Entry> entries = new TreeMap<>();

    public void addShadow(String className, boolean callsNatives, Set<String> methods) {
        entries.put(className, new Entry(true, callsNatives, new TreeSet<>(methods)));
    }

    /** Comes after all shadows. */
    public void addPatch(String className, String method) {
        entries.computeIfAbsent(className, key -> new Entry(false, false, new TreeSet<>()))
                .dynamic()
                .add(method);
    }

    public void write(Path file) throws IOException {
        List<String> lines = new ArrayList<>();
        entries.forEach((name, entry) -> lines.add(
                name + " " + entry.shadowed() + " " + entry.callsNatives() + " " + String.join(" ", entry.dynamic())));
        Files.write(file, lines);
    }

    static Plan read(Path file) throws IOException {
        Plan plan = new Plan();
        for (String line : Files.readAllLines(file)) {
            List<String> words = List.of(line.split(" "));
            plan.entries.put(
                    words.get(0),
                    new Entry(
                            Boolean.parseBoolean(words.get(1)),
                            Boolean.parseBoolean(words.get(2)),
                            Set.copyOf(words.subList(3, words.size()))));
        }
        return plan;
    }
}
