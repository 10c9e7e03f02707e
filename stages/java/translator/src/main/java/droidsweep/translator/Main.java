package droidsweep.translator;

import static java.nio.charset.StandardCharsets.UTF_8;

import droidsweep.translator.DexFiles.Damaged;
import droidsweep.translator.DexFiles.Definition;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Translates an app's dex files to a jar for the host's AppCode. Usage: OUT.jar PACKAGE LIBRARY_PREFIXES APK...
 *
 * <p>The prefixes are separated by commas. A damaged dex gives one line on stderr and the exit status 2.
 */
public final class Main {
    private static final int BAD_INPUT = 2;

    private Main() {}

    public static void main(String[] args) throws IOException {
        Tables tables = new Tables(args[1], List.of(args[2].split(",")));
        OutputStream file = Files.newOutputStream(Path.of(args[0]));
        try (ZipOutputStream jar = new ZipOutputStream(new BufferedOutputStream(file, 1 << 16))) {
            translate(DexFiles.read(Arrays.stream(args).skip(3).map(Path::of).toList()), tables, jar);
            add(jar, "META-INF/droidsweep/methods.txt", lines(tables.methods.keySet().stream()));
            add(
                    jar,
                    "META-INF/droidsweep/failed.tsv",
                    lines(tables.failed.entrySet().stream().map(entry -> entry.getKey() + "\t" + entry.getValue())));
        } catch (Damaged damaged) {
            System.err.println(damaged.getMessage());
            System.exit(BAD_INPUT);
        }
    }

    private static void translate(Map<String, Definition> classes, Tables tables, ZipOutputStream jar)
            throws IOException, Damaged {
        Nesting nesting = new Nesting();
        Definition current = null;
        try {
            for (Definition definition : classes.values()) nesting.add((current = definition).type(), classes);
            for (Definition definition : classes.values()) {
                byte[] bytes = new ClassTranslator((current = definition).type(), nesting, tables).translate();
                add(jar, Names.internal(definition.type().getType()) + ".class", bytes);
            }
        } catch (RuntimeException | StackOverflowError cause) {
            throw new Damaged(current.file(), "class " + current.type().getType() + ": " + cause);
        }
    }

    private static byte[] lines(Stream<String> lines) {
        return lines.map(line -> line + "\n").collect(Collectors.joining()).getBytes(UTF_8);
    }

    /** Not compressed, since every new host reads it. */
    private static void add(ZipOutputStream jar, String name, byte[] bytes) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        ZipEntry entry = new ZipEntry(name);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(bytes.length);
        entry.setCrc(checksum.getValue());
        jar.putNextEntry(entry);
        jar.write(bytes);
    }
}
