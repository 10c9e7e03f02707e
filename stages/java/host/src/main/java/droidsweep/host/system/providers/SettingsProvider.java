package droidsweep.host.system.providers;

import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.ParcelFileDescriptor;
import java.io.FileNotFoundException;
import java.util.TreeMap;

/** The system's settings, and the default sounds that their URIs stand for. */
final class SettingsProvider extends ReadOnlyProvider {
    @Override
    public Cursor query(Uri uri, String[] columns, String selection, String[] arguments, String order) {
        MatrixCursor cursor = new MatrixCursor(columns == null ? new String[] {"_id", "name", "value"} : columns);
        String path = String.join("/", uri.getPathSegments());
        String wanted = arguments != null && arguments.length == 1 ? path + "/" + arguments[0] : path;
        new TreeMap<>(SystemSettings.values.get()).forEach((key, value) -> {
            if (!key.equals(wanted) && !key.startsWith(wanted + "/")) return;
            cursor.newRow()
                    .add("_id", cursor.getCount())
                    .add("name", key.substring(key.indexOf('/') + 1))
                    .add("value", value);
        });
        return cursor;
    }

    @Override
    public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
        return Providers.get("media").openFile(MediaProvider.TONE, "r");
    }
}
