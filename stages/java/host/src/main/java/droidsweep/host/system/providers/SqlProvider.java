package droidsweep.host.system.providers;

import android.content.ContentProvider;
import android.content.ContentUris;
import android.content.ContentValues;
import android.database.Cursor;
import android.database.DatabaseUtils;
import android.database.sqlite.SQLiteDatabase;
import android.database.sqlite.SQLiteException;
import android.net.Uri;
import android.provider.CalendarContract;
import android.provider.CallLog;
import android.provider.Contacts;
import android.provider.ContactsContract;
import android.provider.MediaStore;
import android.provider.Telephony;
import android.text.TextUtils;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.process.Disk;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.Reflect;
import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A provider over a real SQLite database, so that the app's selections, projections and orders are really applied. */
abstract class SqlProvider extends ContentProvider {
    /**
     * What a URI's path stands for. {@code where} may hold $1 and $2 for the pattern's groups. A further numeric
     * segment picks one row. {@code type} is the last part of the MIME type.
     */
    private record Route(Pattern path, String table, String where, String type) {}

    record Rows(String table, String where, String type, boolean single) {}

    private static final Pattern COLUMN = Pattern.compile("[a-z_][a-zA-Z0-9_]*");
    private static final Pattern NUMERIC = Pattern.compile(
            "(?!source|document|original|calendar_sync|_sync).*_id|_id|(is_|has_|date|dt|number_of|num).*(?<!number)"
                    + "|_size|duration|width|height|year|track|play_order|type|media_type|begin|end|"
                    + "starred|visible|deleted|allDay");
    private static final Pattern NO_COLUMN = Pattern.compile("(?:no such column:|no column named) (?:\\w+\\.)?(\\S+)");
    /** What an app gets by appending an id that it never found. */
    private static final Pattern NO_ROW = Pattern.compile(".*/(null|-\\d+)");

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static final List<Class<?>> CONTRACTS = List.of(
            CalendarContract.class,
            CallLog.class,
            Contacts.class,
            ContactsContract.class,
            MediaStore.class,
            Telephony.class);

    private final List<Route> routes = new ArrayList<>();
    private SQLiteDatabase database;

    /** Makes the tables, and fills them. */
    abstract void create(SQLiteDatabase empty);

    /** Throws if the app may not. */
    abstract void check(Uri uri, boolean write);

    /** Adds what the URI implies to a new row. */
    void complete(Uri uri, ContentValues row) {}

    /** Brings derived columns up to date. */
    void refresh() {}

    final void route(String path, String table, String where, String type) {
        routes.add(new Route(Pattern.compile(path + "(?:/(?<row>\\d+))?/?"), table, where, type));
    }

    /** Makes a table with a column for each constant of the contract's classes that looks like a column's name. */
    static void table(SQLiteDatabase database, String name, String extra, Class<?>... contract) {
        Map<String, String> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        columns.put("_id", "_id INTEGER PRIMARY KEY AUTOINCREMENT");
        for (String column : extra.isEmpty() ? new String[0] : extra.split(", "))
            columns.put(column.split(" ")[0], column);
        for (Class<?> type : contract) {
            for (Field field : type.getFields()) {
                if (!isText(field)) continue;
                String column = constant(field);
                if (column == null || !COLUMN.matcher(column).matches() || column.equals("_count")) continue;
                columns.putIfAbsent(
                        column, "`" + column + "` " + (NUMERIC.matcher(column).matches() ? "INTEGER" : "TEXT"));
            }
        }
        database.execSQL("CREATE TABLE " + name + " (" + String.join(", ", columns.values()) + ")");
    }

    final synchronized SQLiteDatabase database() {
        if (database != null) return database;
        File file = new File(Disk.folder("/data/system"), Reflect.<String>get(this, "mAuthority") + ".db");
        boolean isNew = !file.exists();
        database = SQLiteDatabase.openDatabase(
                file,
                new SQLiteDatabase.OpenParams.Builder()
                        .addOpenFlags(SQLiteDatabase.CREATE_IF_NECESSARY)
                        .setJournalMode("MEMORY")
                        .setSynchronousMode("OFF")
                        .build());
        if (isNew) {
            create(database);
            refresh();
        }
        return database;
    }

    @Override
    public boolean onCreate() {
        return true;
    }

    @Override
    public Cursor query(Uri uri, String[] columns, String selection, String[] arguments, String order) {
        check(uri, false);
        Rows rows = rows(uri);
        Cursor cursor = guarded(() -> database()
                .query(
                        uri.getQueryParameter("distinct") != null,
                        rows.table(),
                        columns,
                        where(rows, selection),
                        arguments,
                        null,
                        null,
                        order,
                        uri.getQueryParameter("limit")));
        cursor.setNotificationUri(getContext().getContentResolver(), uri);
        return cursor;
    }

    @Override
    public Uri insert(Uri uri, ContentValues values) {
        check(uri, true);
        ContentValues row = values == null ? new ContentValues() : new ContentValues(values);
        complete(uri, row);
        long id = guarded(() -> database().insertOrThrow(rows(uri).table(), "_id", row));
        changed(uri);
        return ContentUris.withAppendedId(uri.buildUpon().clearQuery().build(), id);
    }

    @Override
    public int update(Uri uri, ContentValues values, String selection, String[] arguments) {
        check(uri, true);
        Rows rows = rows(uri);
        int count = guarded(() -> database().update(rows.table(), values, where(rows, selection), arguments));
        if (count > 0) changed(uri);
        return count;
    }

    @Override
    public int delete(Uri uri, String selection, String[] arguments) {
        check(uri, true);
        Rows rows = rows(uri);
        int count = guarded(() -> database().delete(rows.table(), where(rows, selection), arguments));
        if (count > 0) changed(uri);
        return count;
    }

    @Override
    public String getType(Uri uri) {
        Rows rows = find(uri);
        return rows == null ? null : "vnd.android.cursor." + (rows.single() ? "item/" : "dir/") + rows.type();
    }

    final Rows rows(Uri uri) {
        Rows rows = find(uri);
        if (rows != null) return rows;
        if (NO_ROW.matcher(uri.toString()).matches()) {
            throw PlatformExceptions.mark(new IllegalArgumentException("Unknown URI: " + uri));
        }
        throw new IllegalArgumentException(DeviceLimit.PREFIX + "its providers do not serve " + uri);
    }

    /** Null for a path that has no route. */
    final Rows find(Uri uri) {
        for (Route route : routes) {
            Matcher match = route.path().matcher(Objects.toString(uri.getEncodedPath(), ""));
            if (!match.matches()) continue;
            String where = route.where();
            for (int i = 1; i < match.groupCount(); i++) {
                String segment = Uri.decode(Objects.toString(match.group(i), ""));
                where = where.replace("$" + i, DatabaseUtils.sqlEscapeString(segment));
            }
            String row = match.group("row");
            return new Rows(
                    route.table(), row == null ? where : where + " AND _id = " + row, route.type(), row != null);
        }
        return null;
    }

    private void changed(Uri uri) {
        refresh();
        ContentObservers.changed(uri.buildUpon().path("").clearQuery().build());
    }

    private static String where(Rows rows, String selection) {
        return TextUtils.isEmpty(selection) ? rows.where() : "(" + rows.where() + ") AND (" + selection + ")";
    }

    /** A name that one of Android's contracts has, hidden ones included, may be missing through this device's fault. */
    private static <T> T guarded(Supplier<T> statement) {
        try {
            return statement.get();
        } catch (SQLiteException failed) {
            String message = String.valueOf(failed.getMessage());
            Matcher column = NO_COLUMN.matcher(message);
            boolean isOnPhones = column.find()
                    ? CONTRACTS.stream().anyMatch(contract -> names(contract, column.group(1)))
                    : message.matches("(?s).*(no such (table|function)|because it is a view).*");
            throw isOnPhones
                    ? new SQLiteException(DeviceLimit.PREFIX + "its providers lack something: " + message)
                    : failed;
        }
    }

    private static boolean names(Class<?> contract, String column) {
        return Stream.of(contract.getDeclaredClasses()).anyMatch(inner -> names(inner, column))
                || Stream.of(contract.getFields())
                        .anyMatch(field -> isText(field) && column.equalsIgnoreCase(constant(field)));
    }

    private static boolean isText(Field field) {
        return field.getType() == String.class && Modifier.isStatic(field.getModifiers());
    }

    private static String constant(Field field) {
        try {
            field.setAccessible(true);
            return (String) field.get(null);
        } catch (IllegalAccessException denied) {
            throw Reflect.rethrow(denied);
        }
    }
}
