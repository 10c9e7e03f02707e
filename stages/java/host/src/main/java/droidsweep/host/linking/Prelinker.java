package droidsweep.host.linking;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;

/**
 * Writes a jar of linked framework classes. Arguments: the instrumented jar, the output, and perhaps a plan.
 *
 * <p>Without a plan it links the much-used packages as if nothing were patched or shadowed. With one it links just the
 * classes that the plan names, and that jar goes first on the class path. So a change of the host redoes only the small
 * jar. Every other class stays as Robolectric made it.
 */
public final class Prelinker {
    private static final Pattern MUCH_USED = Pattern.compile(
            "(android/(animation|content/(res/|pm/)?[A-Z]|app/(servertransaction/)?[A-Z]|database|graphics|icu|internal"
                    + "|net/Uri|os/[A-Z]|preference|text|transition|util|view|widget|window)"
                    + "|com/android/internal/(app/[AWT]|graphics|inputmethod|os/Some|policy|util|"
                    + "view|widget/([A-Z]|floating))"
                    + "|dalvik/|libcore/|org/kxml2/|com/android/org/kxml2/).*(?<!\\$Proxy|\\$Default)\\.class");

    private final ZipFile framework;
    private final Map<String, Boolean> instrumented = new HashMap<>();

    private Prelinker(ZipFile framework) {
        this.framework = framework;
    }

    public static void main(String[] arguments) throws IOException {
        Plan plan = arguments.length > 2 ? Plan.read(Path.of(arguments[2])) : null;
        try (ZipFile framework = new ZipFile(arguments[0]);
                ZipOutputStream jar =
                        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(Path.of(arguments[1]))))) {
            Prelinker linker = new Prelinker(framework);
            if (plan == null) {
                for (ZipEntry entry : Collections.list(framework.entries())) {
                    if (MUCH_USED.matcher(entry.getName()).matches())
                        linker.link(entry.getName(), Plan.Entry.PLAIN, jar);
                }
            } else {
                for (var entry : plan.entries.entrySet()) {
                    linker.link(entry.getKey().replace('.', '/') + ".class", entry.getValue(), jar);
                }
            }
        }
    }

    private void link(String file, Plan.Entry plan, ZipOutputStream jar) throws IOException {
        byte[] bytes = read(file);
        if (bytes == null) return;
        ClassReader reader = new ClassReader(bytes);
        byte[] linked = ClassLinker.link(bytes, plan, isInstrumented(reader.getSuperName()));
        CRC32 checksum = new CRC32();
        checksum.update(linked);
        ZipEntry entry = new ZipEntry(file);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(linked.length);
        entry.setCrc(checksum.getValue());
        jar.putNextEntry(entry);
        jar.write(linked);
    }

    private boolean isInstrumented(String name) {
        return instrumented.computeIfAbsent(name, key -> {
            // The jar's own copies of JDK classes never load.
            byte[] bytes = ClassLoader.getPlatformClassLoader().getResource(name + ".class") != null
                    ? null
                    : read(name + ".class");
            return bytes != null
                    && String.join(" ", new ClassReader(bytes).getInterfaces()).contains("/ShadowedObject");
        });
    }

    private byte[] read(String file) {
        ZipEntry entry = framework.getEntry(file);
        try {
            return entry == null ? null : framework.getInputStream(entry).readAllBytes();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
