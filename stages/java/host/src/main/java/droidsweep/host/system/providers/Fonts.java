package droidsweep.host.system.providers;

import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.ParcelFileDescriptor;
import java.io.File;
import java.io.FileNotFoundException;

/** Downloadable fonts, as Play services serves them on most phones. Every font is the system's own. */
final class Fonts {
    static final String AUTHORITY = "com.google.android.gms.fonts";

    private Fonts() {}

    static final class Source extends ReadOnlyProvider {
        @Override
        public Cursor query(Uri uri, String[] columns, String selection, String[] arguments, String order) {
            MatrixCursor cursor = new MatrixCursor(
                    new String[] {"_id", "file_id", "font_ttc_index", "font_weight", "font_italic", "result_code"});
            cursor.addRow(new Object[] {1, 1, 0, 400, 0, 0});
            return cursor;
        }

        @Override
        public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
            File font = new File(System.getProperty("droidsweep.native"), "fonts/Roboto-Regular.ttf");
            return ParcelFileDescriptor.open(font, ParcelFileDescriptor.MODE_READ_ONLY);
        }
    }
}
