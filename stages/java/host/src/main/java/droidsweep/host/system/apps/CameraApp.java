package droidsweep.host.system.apps;

import android.app.Activity;
import android.content.Intent;
import android.graphics.Bitmap;
import android.net.Uri;
import android.provider.MediaStore;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.runtime.Events;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.storage.Card;
import droidsweep.host.system.storage.Samples;
import java.io.IOException;
import java.io.OutputStream;

/** The camera app. Each picture that it takes differs from those before. */
final class CameraApp {
    private static final int THUMBNAIL_SCALE = 4;

    private static int taken;

    private CameraApp() {}

    static void install() {
        Events.WIPE.add(() -> taken = 0);
    }

    static void show(ForeignScreen screen, Intent intent) {
        if (!MediaStore.ACTION_IMAGE_CAPTURE.equals(intent.getAction())) return;
        Uri output = intent.getParcelableExtra(MediaStore.EXTRA_OUTPUT) instanceof Uri uri ? uri : null;
        // Writing to the app's provider needs its process, which may have ended behind this screen.
        screen.page("Camera")
                .button(
                        "com.android.camera2:id/shutter_button",
                        "Take picture",
                        () -> Callbacks.onMainThread(0, () -> take(screen, output)));
        Pickers.cancel(screen);
    }

    private static void take(ForeignScreen screen, Uri output) {
        Bitmap picture = Samples.picture(++taken);
        if (output == null) {
            Bitmap small = Bitmap.createScaledBitmap(
                    picture, Samples.WIDTH / THUMBNAIL_SCALE, Samples.HEIGHT / THUMBNAIL_SCALE, false);
            screen.finish(Activity.RESULT_OK, new Intent("inline-data").putExtra("data", small));
            return;
        }
        try (OutputStream file =
                Card.asSystem(() -> Callbacks.context().getContentResolver().openOutputStream(output))) {
            file.write(Samples.encode(picture, Bitmap.CompressFormat.JPEG));
            screen.finish(Activity.RESULT_OK, null);
        } catch (IOException | RuntimeException camerasOwnFailure) {
            screen.finish(Activity.RESULT_CANCELED, null);
        }
    }
}
