package droidsweep.host.system.graphics;

import android.graphics.Bitmap;
import droidsweep.host.runtime.Patches;

/**
 * A bitmap's pixels lie outside the heap, and are freed only after a collection. ART counts them toward the next one,
 * and the JVM does not. So each bitmap also makes as much garbage on the heap.
 */
public final class Bitmaps {
    private static final int BYTES_A_PIXEL = 4;
    private static final int PIECE = 1 << 18;

    @SuppressWarnings("unused") // it keeps the compiler from leaving the allocation out
    private static volatile byte[] garbage;

    private Bitmaps() {}

    public static void install() {
        Patches.run("android.graphics.Bitmap#__constructor__", call -> {
            call.proceed();
            Bitmap made = call.self();
            for (long left = (long) BYTES_A_PIXEL * made.getWidth() * made.getHeight(); left >= PIECE; left -= PIECE) {
                garbage = new byte[PIECE];
            }
        });
    }
}
