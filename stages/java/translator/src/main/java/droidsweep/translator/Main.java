package droidsweep.translator;

import static java.nio.charset.StandardCharsets.UTF_8;

import droidsweep.translator.DexFiles.Damaged;
import droidsweep.translator.DexFiles.Definition;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Translates an app's dex files to a jar for the host's AppCode. Usage: OUT.jar PACKAGE LIBRARY_PREFIXES EARLIER APK...
 *
 * <p>The prefixes are separated by commas. EARLIER is a class path of jars that this translator made with the same
 * package and prefixes; they change how long it takes, never the result. Each line on stdout has the numbers of classes
 * that are done, that were reused, and that there are. A damaged dex gives one line on stderr and the exit status 2.
 */
public final class Main {
    private static final int BAD_INPUT = 2;
    private static final int BATCH = 1_000;

    /** {@code key} is null for a class that must not be reused. */
    private record Result(String name, byte[] bytes, String key, boolean reused, Damaged damage) {}

    private final Tables tables;
    private final Earlier earlier;
    private final Nesting nesting = new Nesting();

    private Main(Tables tables, Earlier earlier) {
        this.tables = tables;
        this.earlier = earlier;
    }

    public static void main(String[] args) throws IOException {
        Tables tables = new Tables(args[1], List.of(args[2].split(",")));
        Main main = new Main(tables, new Earlier(List.of(args[3].split(File.pathSeparator))));
        OutputStream file = Files.newOutputStream(Path.of(args[0]));
        try (ZipOutputStream jar = new ZipOutputStream(new BufferedOutputStream(file, 1 << 16))) {
            main.translate(
                    DexFiles.read(Arrays.stream(args).skip(4).map(Path::of).toList()), jar);
            add(jar, "META-INF/droidsweep/methods.txt", lines(tables.methods.keySet().stream()), null);
            Stream<String> failed =
                    tables.failed.entrySet().stream().map(entry -> entry.getKey() + "\t" + entry.getValue());
            add(jar, "META-INF/droidsweep/failed.tsv", lines(failed), null);
        } catch (Damaged damaged) {
            System.err.println(damaged.getMessage());
            System.exit(BAD_INPUT);
        }
    }

    private void translate(Map<String, Definition> classes, ZipOutputStream jar) throws IOException, Damaged {
        List<Definition> all = new ArrayList<>(classes.values());
        for (Definition definition : all) {
            try {
                nesting.add(definition.type(), classes);
                tables.add(definition.type());
            } catch (RuntimeException | StackOverflowError cause) {
                throw damage(definition, cause);
            }
        }
        int reused = 0;
        for (int from = 0; from < all.size(); from += BATCH) {
            int to = Math.min(from + BATCH, all.size());
            for (Result result :
                    all.subList(from, to).parallelStream().map(this::translate).toList()) {
                if (result.damage != null) throw result.damage;
                add(jar, result.name, result.bytes, result.key);
                if (result.reused) reused++;
            }
            System.out.println(to + " " + reused + " " + all.size());
        }
    }

    private Result translate(Definition definition) {
        String name = Names.internal(definition.type().getType());
        String file = name + ".class";
        try {
            String key = Earlier.key(definition.digest(), tables.firstNumber(name), nesting.summary(name));
            byte[] kept = earlier.find(file, key);
            if (kept != null) return new Result(file, kept, key, true, null);
            byte[] bytes = new ClassTranslator(definition.type(), nesting, tables).translate();
            return new Result(file, bytes, tables.hasFailed(name) ? null : key, false, null);
        } catch (RuntimeException | StackOverflowError cause) {
            return new Result(file, null, null, false, damage(definition, cause));
        }
    }

    private static Damaged damage(Definition definition, Throwable cause) {
        return new Damaged(definition.file(), "class " + definition.type().getType() + ": " + cause);
    }

    private static byte[] lines(Stream<String> lines) {
        return lines.map(line -> line + "\n").collect(Collectors.joining()).getBytes(UTF_8);
    }

    /** Not compressed, since every new host reads it. */
    private static void add(ZipOutputStream jar, String name, byte[] bytes, String key) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        ZipEntry entry = new ZipEntry(name);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(bytes.length);
        entry.setCrc(checksum.getValue());
        entry.setComment(key);
        jar.putNextEntry(entry);
        jar.write(bytes);
    }
}
