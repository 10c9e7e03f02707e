package droidsweep.host.art;

import droidsweep.host.process.Disk;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;

/**
 * Gives each life of the app its own seed. With the same seed it would draw the ids that it has already stored. The
 * count lies on the disk, so that it is wiped, saved and restored together with the app's data.
 */
public final class Lives {
    private Lives() {}

    public static long nextSeed(long seed) {
        try (RandomAccessFile count = new RandomAccessFile(new File(Disk.folder("/data/system"), "lives"), "rw")) {
            long earlier = count.length();
            count.setLength(earlier + 1);
            return seed + (earlier << Integer.SIZE);
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }
}
