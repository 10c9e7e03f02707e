package droidsweep.host.system.providers;

import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.CancellationSignal;
import android.os.FileUtils;
import android.os.ParcelFileDescriptor;
import android.provider.DocumentsContract;
import android.provider.DocumentsContract.Document;
import android.provider.DocumentsProvider;
import droidsweep.host.art.FileAccess;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.system.storage.MimeTypes;
import droidsweep.host.system.storage.SharedStorage;
import java.io.File;
import java.io.FileNotFoundException;

/** The files of shared storage as documents, which is how the file picker hands them out. */
public final class Documents extends DocumentsProvider {
    static final String AUTHORITY = "com.android.externalstorage.documents";

    private static final String ROOT = "primary:";
    private static final String[] COLUMNS = {
        Document.COLUMN_DOCUMENT_ID,
        Document.COLUMN_MIME_TYPE,
        Document.COLUMN_DISPLAY_NAME,
        Document.COLUMN_LAST_MODIFIED,
        Document.COLUMN_FLAGS,
        Document.COLUMN_SIZE,
    };
    private static final int FLAGS =
            Document.FLAG_SUPPORTS_WRITE | Document.FLAG_SUPPORTS_DELETE | Document.FLAG_SUPPORTS_RENAME;

    public static Uri uriOf(File file) {
        return DocumentsContract.buildDocumentUri(AUTHORITY, idOf(file));
    }

    public static Uri treeOf(File folder) {
        return DocumentsContract.buildTreeDocumentUri(AUTHORITY, idOf(folder));
    }

    public static File create(File folder, String name, String type) {
        return SharedStorage.asSystem(() -> {
            File file = MimeTypes.freeFile(folder, name, type);
            folder.mkdirs();
            if (Document.MIME_TYPE_DIR.equals(type)) file.mkdir();
            else file.createNewFile();
            return file;
        });
    }

    @Override
    public boolean onCreate() {
        return true;
    }

    @Override
    public Cursor queryRoots(String[] columns) {
        throw PlatformExceptions.mark(
                new SecurityException("Permission Denial: reading roots requires MANAGE_DOCUMENTS"));
    }

    @Override
    public Cursor queryDocument(String id, String[] columns) throws FileNotFoundException {
        return SharedStorage.asSystem(() -> describe(columns, existing(id)));
    }

    @Override
    public Cursor queryChildDocuments(String id, String[] columns, String order) throws FileNotFoundException {
        return SharedStorage.asSystem(() -> describe(columns, FileAccess.listFiles(existing(id))));
    }

    @Override
    public boolean isChildDocument(String parent, String id) {
        return id.startsWith(parent);
    }

    @Override
    public ParcelFileDescriptor openDocument(String id, String mode, CancellationSignal signal)
            throws FileNotFoundException {
        return SharedStorage.asSystem(
                () -> ParcelFileDescriptor.open(existing(id), ParcelFileDescriptor.parseMode(mode)));
    }

    @Override
    public String createDocument(String parent, String type, String name) throws FileNotFoundException {
        return idOf(create(SharedStorage.asSystem(() -> existing(parent)), name, type));
    }

    @Override
    public String renameDocument(String id, String name) throws FileNotFoundException {
        return SharedStorage.asSystem(() -> {
            File renamed = MimeTypes.freeFile(existing(id).getParentFile(), name, null);
            return existing(id).renameTo(renamed) ? idOf(renamed) : null;
        });
    }

    @Override
    public void deleteDocument(String id) throws FileNotFoundException {
        SharedStorage.asSystem(() -> FileUtils.deleteContentsAndDir(existing(id)));
    }

    private static String idOf(File file) {
        return ROOT + SharedStorage.pathOf(file);
    }

    private static File existing(String id) throws FileNotFoundException {
        File file = new File(SharedStorage.root(), id.substring(id.indexOf(':') + 1));
        if (!file.exists()) throw new FileNotFoundException("Missing file for " + id + " at " + file);
        return file;
    }

    private static Cursor describe(String[] columns, File... files) {
        MatrixCursor cursor = new MatrixCursor(columns == null ? COLUMNS : columns);
        for (File file : files == null ? new File[0] : files) {
            boolean folder = file.isDirectory();
            Object[] values = {
                idOf(file), folder ? Document.MIME_TYPE_DIR : MimeTypes.of(file.getName()), file.getName(),
                FileAccess.lastModified(file), folder ? FLAGS | Document.FLAG_DIR_SUPPORTS_CREATE : FLAGS,
                        file.length(),
            };
            MatrixCursor.RowBuilder row = cursor.newRow();
            for (int i = 0; i < COLUMNS.length; i++) row.add(COLUMNS[i], values[i]);
        }
        return cursor;
    }
}
