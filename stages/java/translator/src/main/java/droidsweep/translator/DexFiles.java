package droidsweep.translator;

import com.android.tools.smali.dexlib2.dexbacked.DexBackedClassDef;
import com.android.tools.smali.dexlib2.dexbacked.DexBackedDexFile;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Adler32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Reads the classes of an app's dex files in the order in which ART does. The first definition of a name wins. */
final class DexFiles {
    /** A class, the file that it is from in words for the user, and that file's digest. */
    record Definition(DexBackedClassDef type, String file, String digest) {}

    /** The message is one line for the user. */
    static final class Damaged extends Exception {
        private static final long serialVersionUID = 1;

        Damaged(String file, Object cause) {
            super((file + " is damaged (" + cause + ")").replaceAll("\\s+", " "));
        }
    }

    private static final int SIZE_LIMIT = 256 << 20;
    private static final int HEADER_SIZE = 0x70;
    private static final int CHECKSUM_AT = 8;
    private static final int CHECKED_FROM = 12;

    private DexFiles() {}

    /** By descriptor. */
    static Map<String, Definition> read(List<Path> apks) throws Damaged {
        Map<String, Definition> classes = new LinkedHashMap<>();
        for (Path apk : apks) {
            String file = apk.getFileName().toString();
            try (ZipFile zip = new ZipFile(apk.toFile())) {
                ZipEntry entry = zip.getEntry("classes.dex");
                for (int next = 2; entry != null; entry = zip.getEntry("classes" + next++ + ".dex")) {
                    file = entry.getName() + " in " + apk.getFileName();
                    byte[] dex = zip.getInputStream(entry).readNBytes(SIZE_LIMIT + 1);
                    String digest = Hashing.murmur3_128().hashBytes(dex).toString();
                    for (DexBackedClassDef type : parse(dex, file).getClasses()) {
                        classes.putIfAbsent(type.getType(), new Definition(type, file, digest));
                    }
                }
            } catch (IOException | RuntimeException cause) {
                throw new Damaged(file, cause.getMessage());
            }
        }
        return classes;
    }

    private static DexBackedDexFile parse(byte[] dex, String file) throws Damaged {
        if (dex.length > SIZE_LIMIT) throw new Damaged(file, "it is larger than " + (SIZE_LIMIT >> 20) + " MB");
        if (dex.length < HEADER_SIZE) throw new Damaged(file, "it is too short for a dex file");
        Adler32 checksum = new Adler32();
        checksum.update(dex, CHECKED_FROM, dex.length - CHECKED_FROM);
        if ((int) checksum.getValue()
                != ByteBuffer.wrap(dex).order(ByteOrder.LITTLE_ENDIAN).getInt(CHECKSUM_AT)) {
            throw new Damaged(file, "its checksum is wrong");
        }
        return new DexBackedDexFile(null, dex);
    }
}
