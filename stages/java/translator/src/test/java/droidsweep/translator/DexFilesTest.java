package droidsweep.translator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.android.tools.smali.dexlib2.Opcodes;
import com.android.tools.smali.dexlib2.immutable.ImmutableClassDef;
import com.android.tools.smali.dexlib2.writer.io.MemoryDataStore;
import com.android.tools.smali.dexlib2.writer.pool.DexPool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DexFilesTest {
    @TempDir
    Path folder;

    @Test
    void theFirstDefinitionOfAClassWins() throws Exception {
        var classes = read(Map.of("classes.dex", dex("LA;"), "classes2.dex", dex("LA;", "LB;")));
        assertEquals("classes.dex in app.apk", classes.get("LA;").file());
        assertEquals("classes2.dex in app.apk", classes.get("LB;").file());
    }

    @Test
    void readingStopsAtAGapInTheNumbersAsOnArt() throws Exception {
        assertEquals(
                Set.of("LA;"),
                read(Map.of("classes.dex", dex("LA;"), "classes3.dex", dex("LB;")))
                        .keySet());
    }

    @Test
    void aDamagedFileIsNamed() throws IOException {
        byte[] dex = dex("LA;");
        dex[dex.length - 1] ^= 1;
        Exception refusal = assertThrows(DexFiles.Damaged.class, () -> read(Map.of("classes.dex", dex)));
        assertEquals("classes.dex in app.apk is damaged (its checksum is wrong)", refusal.getMessage());
    }

    private Map<String, DexFiles.Definition> read(Map<String, byte[]> files) throws IOException, DexFiles.Damaged {
        Path apk = folder.resolve("app.apk");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(apk))) {
            for (var file : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(file.getKey()));
                zip.write(file.getValue());
            }
        }
        return DexFiles.read(List.of(apk));
    }

    private static byte[] dex(String... types) throws IOException {
        DexPool pool = new DexPool(Opcodes.getDefault());
        for (String type : types) {
            pool.internClass(new ImmutableClassDef(type, 0, "Ljava/lang/Object;", null, null, null, null, null));
        }
        MemoryDataStore store = new MemoryDataStore();
        pool.writeTo(store);
        return store.getData();
    }
}
