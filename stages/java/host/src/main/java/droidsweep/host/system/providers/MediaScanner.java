package droidsweep.host.system.providers;

import android.media.MediaScannerConnection;
import android.net.Uri;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.storage.SharedStorage;
import java.io.File;

/** Adds the files that the app announces to the media store. */
final class MediaScanner {
    private static final String CONNECTION = "android.media.MediaScannerConnection#";

    private MediaScanner() {}

    static void install() {
        Patches.useRealCode("android.media.MediaScannerConnection");
        Patches.run(CONNECTION + "connect", call -> {
            MediaScannerConnection.MediaScannerConnectionClient client = Reflect.get(call.self(), "mClient");
            if (client != null) Callbacks.onMainThread(0, client::onMediaScannerConnected);
        });
        Patches.skip(CONNECTION + "disconnect");
        Patches.replace(CONNECTION + "isConnected", call -> true);
        Patches.run(CONNECTION + "scanFile", call -> {
            if (call.self() != null) scan(call.arg(0), Reflect.get(call.self(), "mClient"));
            else for (String path : call.<String[]>arg(1)) scan(path, call.arg(3));
        });
    }

    private static void scan(String path, MediaScannerConnection.OnScanCompletedListener listener) {
        Callbacks.onBinderThread(() -> {
            boolean exists = path != null && SharedStorage.asSystem(new File(path)::isFile);
            Uri uri = exists ? Providers.<MediaProvider>get("media").scan(new File(path)) : null;
            if (uri != null) ContentObservers.changed(uri);
            if (listener != null) listener.onScanCompleted(path, uri);
        });
    }
}
