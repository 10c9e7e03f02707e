package droidsweep.translator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The translations of an app's earlier builds. The comment of each class file is a key of all that it was made from. */
final class Earlier {
    private static final int KEY_LENGTH = 20;

    private final List<ZipFile> jars = new ArrayList<>();

    Earlier(List<String> paths) {
        for (String path : paths) {
            try {
                jars.add(new ZipFile(path));
            } catch (IOException unreadable) {
                // Its classes are translated again.
            }
        }
    }

    static String key(String dexDigest, int firstMethodNumber, String nesting) {
        String all = dexDigest + " " + firstMethodNumber + " " + nesting;
        return Hashing.murmur3_128().hashString(all, UTF_8).toString().substring(0, KEY_LENGTH);
    }

    /** Null if no jar has it. */
    byte[] find(String file, String key) {
        for (ZipFile jar : jars) {
            ZipEntry entry = jar.getEntry(file);
            if (entry == null || !key.equals(entry.getComment())) continue;
            try (InputStream in = jar.getInputStream(entry)) {
                return in.readAllBytes();
            } catch (IOException unreadable) {
                // The next may have it.
            }
        }
        return null;
    }
}
