package droidsweep.host.system.providers;

import android.database.sqlite.SQLiteDatabase;
import android.net.Uri;

/** A provider of one table that starts empty, such as the call log. */
final class ListProvider extends SqlProvider {
    private final Class<?>[] contract;

    ListProvider(Class<?>... contract) {
        this.contract = contract;
        route("(?:/[a-z_-]+)*", "entries", "1", "entry");
    }

    @Override
    void create(SQLiteDatabase empty) {
        table(empty, "entries", "", contract);
    }

    /** Opening it took the permission. */
    @Override
    void check(Uri uri, boolean write) {}
}
