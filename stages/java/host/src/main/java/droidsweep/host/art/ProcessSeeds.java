package droidsweep.host.art;

import droidsweep.host.process.Disk;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;

/**
 * Gives each process of the app its own random seed. With one seed, a restarted app would generate the ids that it has
 * already stored. The count of starts is a file, so that it is wiped, saved and restored with the app's data.
 */
public final class ProcessSeeds {
    private ProcessSeeds() {}

    public static long nextSeed(long seed) {
        try (RandomAccessFile count =
                new RandomAccessFile(new File(Disk.folder("/data/system"), "process-starts"), "rw")) {
            long earlier = count.length();
            count.setLength(earlier + 1);
            return seed + (earlier << Integer.SIZE);
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }
}
