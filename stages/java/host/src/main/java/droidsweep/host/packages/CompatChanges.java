package droidsweep.host.packages;

import droidsweep.host.runtime.Patches;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A phone keeps old behaviour for apps with an old target SDK; Robolectric turns nearly every change on for all. */
final class CompatChanges {
    private CompatChanges() {}

    static void install() {
        Map<Long, Integer> firstTarget = read(Path.of(System.getProperty("droidsweep.compat")));
        for (String owner : new String[] {"android.compat.Compatibility", "android.app.compat.CompatChanges"}) {
            Patches.replace(
                    owner + "#isChangeEnabled",
                    call -> InstalledApp.targetSdk() >= firstTarget.getOrDefault(call.<Long>arg(0), 0));
        }
    }

    /** Each line holds a change's id and the first target SDK that has it. */
    private static Map<Long, Integer> read(Path table) {
        Map<Long, Integer> firstTarget = new HashMap<>();
        try {
            for (String line : Files.readAllLines(table)) {
                int space = line.indexOf(' ');
                firstTarget.put(Long.valueOf(line.substring(0, space)), Integer.valueOf(line.substring(space + 1)));
            }
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
        return firstTarget;
    }
}
