package droidsweep.host.system.graphics;

import android.graphics.Bitmap;
import droidsweep.host.runtime.Patches;

/**
 * Notifications, icons and media sessions copy a bitmap into shared memory. The desktop's native code has none and
 * would end the JVM, so they get an ordinary copy.
 */
public final class SharedBitmaps {
    private SharedBitmaps() {}

    public static void install() {
        Patches.replace("android.graphics.Bitmap#createAshmemBitmap", call -> {
            Bitmap original = call.self();
            Bitmap.Config wanted = call.args().length > 0 ? call.arg(0) : original.getConfig();
            return original.copy(wanted == null ? Bitmap.Config.ARGB_8888 : wanted, false);
        });
    }
}
