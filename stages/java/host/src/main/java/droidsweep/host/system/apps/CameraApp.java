package droidsweep.host.system.apps;

import android.app.Activity;
import android.content.Intent;
import android.graphics.Bitmap;
import android.net.Uri;
import android.provider.MediaStore;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.runtime.Events;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.storage.SampleFiles;
import droidsweep.host.system.storage.SharedStorage;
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

    @SuppressWarnings("deprecation") // API 28 lacks the replacement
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
        Bitmap picture = SampleFiles.picture(++taken);
        if (output == null) {
            Bitmap small = Bitmap.createScaledBitmap(
                    picture, SampleFiles.WIDTH / THUMBNAIL_SCALE, SampleFiles.HEIGHT / THUMBNAIL_SCALE, false);
            screen.finish(Activity.RESULT_OK, new Intent("inline-data").putExtra("data", small));
            return;
        }
        try (OutputStream file = SharedStorage.asSystem(
                () -> Callbacks.context().getContentResolver().openOutputStream(output))) {
            file.write(SampleFiles.encode(picture, Bitmap.CompressFormat.JPEG));
            screen.finish(Activity.RESULT_OK, null);
        } catch (IOException | RuntimeException camerasOwnFailure) {
            screen.finish(Activity.RESULT_CANCELED, null);
        }
    }
}
