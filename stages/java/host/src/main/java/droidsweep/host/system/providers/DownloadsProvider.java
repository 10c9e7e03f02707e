package droidsweep.host.system.providers;

import android.app.DownloadManager;
import android.content.ContentValues;
import android.database.sqlite.SQLiteDatabase;
import android.net.Uri;
import android.provider.Downloads;
import droidsweep.host.system.permissions.Permissions;

/** What DownloadManager keeps its requests in. They all stay pending. */
final class DownloadsProvider extends SqlProvider {
    DownloadsProvider() {
        route("/(?:my|all)_downloads", "downloads", "1", "download");
    }

    @Override
    void create(SQLiteDatabase empty) {
        table(
                empty,
                "downloads",
                "status INTEGER DEFAULT " + Downloads.Impl.STATUS_PENDING + ", deleted INTEGER DEFAULT 0, "
                        + "total_bytes INTEGER DEFAULT -1, total_size INTEGER DEFAULT -1",
                Downloads.Impl.class,
                DownloadManager.class);
    }

    @Override
    void check(Uri uri, boolean write) {
        Permissions.enforce("using DownloadManager", "INTERNET");
    }

    @Override
    void complete(Uri uri, ContentValues row) {
        row.keySet().removeIf(column -> column.startsWith(Downloads.Impl.RequestHeaders.INSERT_KEY_PREFIX));
    }
}
