package droidsweep.host.system.providers;

import android.content.ContentValues;
import android.content.Intent;
import android.database.Cursor;
import android.database.DatabaseUtils;
import android.database.sqlite.SQLiteDatabase;
import android.net.Uri;
import android.os.Bundle;
import android.os.ParcelFileDescriptor;
import android.provider.MediaStore;
import android.provider.MediaStore.Files.FileColumns;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.system.permissions.Permissions;
import droidsweep.host.system.storage.MimeTypes;
import droidsweep.host.system.storage.SampleFiles;
import droidsweep.host.system.storage.SharedStorage;
import droidsweep.host.threads.AppClock;
import java.io.File;
import java.io.FileNotFoundException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The media store: one table of files, with the samples in it. The app owns what it inserts. */
public final class MediaProvider extends SqlProvider {
    /** The first two rows. */
    public static final Uri PICTURE = Uri.parse("content://media/external/images/media/1");

    public static final Uri SONG = Uri.parse("content://media/external/audio/media/2");
    public static final Uri TONE = Uri.parse("content://media/internal/audio/media/3");

    /** By their media type, less one. */
    private static final List<String> KINDS = List.of("image", "audio", "video");

    private static final Map<String, String> FOLDERS =
            Map.of("images", "Pictures", "audio", "Music", "video", "Movies");

    MediaProvider() {
        String volume = "/external[^/]*";
        String shared = " AND volume_name != 'internal'";
        route("/internal/audio/media", "files", "volume_name = 'internal'", "audio");
        route("/internal/(?:images|video)/media", "files", "0", "image");
        route(volume + "/images/media", "files", "media_type = 1", "image");
        route(volume + "/audio/media", "files", "media_type = 2" + shared, "audio");
        route(volume + "/video/media", "files", "media_type = 3", "video");
        route(volume + "/file", "files", "1" + shared, "file");
        route(volume + "/downloads", "files", "relative_path LIKE 'Download%'", "download");
        route("/[^/]+/(?:images|video)/thumbnails", "thumbnails", "1", "image");
        route(volume + "/audio/albumart", "thumbnails", "0", "image");
        route(volume + "/audio/artists/(\\d+)/albums", "albums", "artist_id = $1", "albums");
        route(volume + "/audio/playlists/(\\d+)/members", "members", "playlist_id = $1", "audio");
        route(volume + "/audio/genres/(?:\\d+|all)/members", "members", "0", "audio");
        route(volume + "/audio/media/\\d+/genres", "genres", "0", "genre");
        for (String table : List.of("albums", "artists", "genres", "playlists"))
            route(volume + "/audio/" + table, table, "1", table);
        route("/none/media_scanner", "genres", "0", "scanner");
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    @Override
    void create(SQLiteDatabase empty) {
        String flags = Stream.of(
                        "pending", "trashed", "music", "ringtone", "alarm", "notification", "podcast", "favorite")
                .map(flag -> "is_" + flag + " INTEGER DEFAULT 0")
                .collect(Collectors.joining(", "));
        table(
                empty,
                "files",
                flags + ", volume_name TEXT DEFAULT 'external_primary', relative_path TEXT, "
                        + "owner_package_name TEXT, orientation INTEGER DEFAULT 0",
                FileColumns.class,
                MediaStore.Images.Media.class,
                MediaStore.Audio.Media.class,
                MediaStore.Video.Media.class);
        table(empty, "thumbnails", "", MediaStore.Images.Thumbnails.class, MediaStore.Video.Thumbnails.class);
        table(empty, "genres", "volume TEXT", MediaStore.Audio.Genres.class);
        table(empty, "playlists", "", MediaStore.Audio.Playlists.class);
        table(empty, "members", "", MediaStore.Audio.Playlists.Members.class);
        String songs = " FROM files WHERE is_music GROUP BY ";
        empty.execSQL("CREATE VIEW albums AS SELECT album_id AS _id, album_id, album, album_key, artist, "
                + "artist_id, artist_key, "
                + "count(*) AS numsongs, count(*) AS numsongs_by_artist, min(year) AS "
                + "minyear, max(year) AS maxyear, "
                + "NULL AS album_art" + songs + "album_id");
        empty.execSQL(
                "CREATE VIEW artists AS SELECT artist_id AS _id, artist, artist_key, count(*) AS number_of_tracks, "
                        + "count(DISTINCT album_id) AS number_of_albums" + songs + "artist_id");
        for (String sample : List.of(SampleFiles.PICTURE, SampleFiles.SONG, SampleFiles.TONE))
            scan(new File(SharedStorage.root(), sample));
        empty.execSQL("UPDATE files SET volume_name = 'internal', is_music = 0, is_ringtone = 1, is_alarm = 1, "
                + "is_notification = 1 WHERE _id = " + TONE.getLastPathSegment());
    }

    /** For a file that another app has saved. */
    public static Uri uriOf(File file) {
        return Providers.<MediaProvider>get("media").scan(file);
    }

    /** Adds a file if it is new, and returns its URI. */
    Uri scan(File file) {
        ContentValues row = describe(file, MimeTypes.of(file.getName()));
        long id = DatabaseUtils.longForQuery(
                database(), "SELECT ifnull(max(_id), 0) FROM files WHERE _data = ?", new String[] {file.getPath()});
        if (id == 0) id = database().insertOrThrow("files", null, row);
        String path = List.of("file", "images/media", "audio/media", "video/media")
                .get(row.getAsInteger(FileColumns.MEDIA_TYPE));
        return Uri.parse("content://media/external/" + path + "/" + id);
    }

    @Override
    void check(Uri uri, boolean write) {
        // A single row is one that a picker granted, or the app's own.
        if (SharedStorage.isScoped()
                || uri.getPath().startsWith("/internal")
                || !write && rows(uri).single()) return;
        Permissions.enforce(
                (write ? "writing " : "reading ") + uri, write ? "WRITE_EXTERNAL_STORAGE" : "READ_EXTERNAL_STORAGE");
    }

    @Override
    void complete(Uri uri, ContentValues row) {
        List<String> path = uri.getPathSegments();
        String table = rows(uri).table();
        if (table.equals("members")) row.put("playlist_id", path.get(3));
        if (table.equals("thumbnails") && !row.containsKey(FileColumns.DATA)) {
            row.put(
                    FileColumns.DATA,
                    newFile("DCIM/.thumbnails", "thumbnail", "image/jpeg").getPath());
        }
        if (!table.equals("files")) return;
        String name = Objects.toString(
                row.getAsString(FileColumns.DISPLAY_NAME), String.valueOf(AppClock.currentTimeMillis()));
        String usual = Map.of("images", "image/jpeg", "audio", "audio/mpeg", "video", "video/mp4")
                .get(path.get(1));
        String type = Objects.toString(
                row.getAsString(FileColumns.MIME_TYPE),
                usual == null || name.contains(".") ? MimeTypes.of(name) : usual);
        String folder =
                Objects.toString(row.getAsString("relative_path"), FOLDERS.getOrDefault(path.get(1), "Download"));
        String given = row.getAsString(FileColumns.DATA);
        ContentValues derived = describe(given == null ? newFile(folder, name, type) : new File(given), type);
        derived.put("owner_package_name", InstalledApp.name());
        row.remove(FileColumns.DISPLAY_NAME);
        row.remove("relative_path");
        derived.putAll(row);
        row.putAll(derived);
    }

    @Override
    void refresh() {
        String song = Stream.of(
                        "_data",
                        "title",
                        "title_key",
                        "artist",
                        "artist_id",
                        "album",
                        "album_id",
                        "duration",
                        "is_music")
                .map(column -> column + " = (SELECT " + column + " FROM files WHERE files._id = audio_id)")
                .collect(Collectors.joining(", "));
        database().execSQL("UPDATE members SET " + song);
    }

    @Override
    public int delete(Uri uri, String selection, String[] arguments) {
        check(uri, true);
        if (rows(uri).table().equals("files")) {
            try (Cursor ending = query(uri, new String[] {FileColumns.DATA}, selection, arguments, null)) {
                while (ending.moveToNext()) SharedStorage.asSystem(new File(ending.getString(0))::delete);
            }
        }
        return super.delete(uri, selection, arguments);
    }

    @Override
    public Bundle call(String method, String argument, Bundle extras) {
        if (method.equals("get_version")) return Bundle.forPair(Intent.EXTRA_TEXT, "1");
        return method.matches("create_\\w+_request") ? MediaRequests.create(method, extras) : null;
    }

    @Override
    public String getType(Uri uri) {
        Rows rows = find(uri);
        return rows != null && rows.single() && rows.table().equals("files")
                ? column(rows, FileColumns.MIME_TYPE)
                : super.getType(uri);
    }

    @Override
    public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
        Rows rows = find(uri);
        boolean hasFile =
                rows != null && rows.single() && List.of("files", "thumbnails").contains(rows.table());
        String path = hasFile ? column(rows, FileColumns.DATA) : null;
        if (path == null) throw new FileNotFoundException("No entry for " + uri);
        return SharedStorage.asSystem(
                () -> ParcelFileDescriptor.open(new File(path), ParcelFileDescriptor.parseMode(mode)));
    }

    private String column(Rows rows, String name) {
        try (Cursor cursor =
                database().query(rows.table(), new String[] {name}, rows.where(), null, null, null, null)) {
            return cursor.moveToFirst() ? cursor.getString(0) : null;
        }
    }

    private static File newFile(String folder, String name, String type) {
        return SharedStorage.asSystem(() -> SampleFiles.write(
                SharedStorage.pathOf(MimeTypes.freeFile(new File(SharedStorage.root(), folder), name, type)),
                new byte[0]));
    }

    private static ContentValues describe(File file, String type) {
        ContentValues row = new ContentValues();
        String kind = type.substring(0, Math.max(0, type.indexOf('/')));
        String title = file.getName().replaceFirst("\\.[^.]*$", "");
        File folder = file.getAbsoluteFile().getParentFile();
        long size = SharedStorage.asSystem(file::length);
        row.put(FileColumns.DATA, file.getPath());
        row.put(FileColumns.DISPLAY_NAME, file.getName());
        row.put(FileColumns.TITLE, title);
        row.put(FileColumns.MIME_TYPE, type);
        row.put(FileColumns.MEDIA_TYPE, KINDS.indexOf(kind) + 1);
        row.put(FileColumns.SIZE, size);
        row.put(FileColumns.DATE_ADDED, AppClock.currentTimeMillis() / 1000);
        row.put(FileColumns.DATE_MODIFIED, AppClock.currentTimeMillis() / 1000);
        row.put("relative_path", SharedStorage.pathOf(folder) + "/");
        row.put("bucket_id", SharedStorage.pathOf(folder).hashCode());
        row.put("bucket_display_name", folder.getName());
        if (kind.equals("image")) {
            row.put("datetaken", AppClock.currentTimeMillis());
            row.put("width", SampleFiles.WIDTH);
            row.put("height", SampleFiles.HEIGHT);
        } else if (kind.equals("audio")) {
            Map.of(
                            "artist",
                            "Artist",
                            "artist_key",
                            "artist",
                            "album",
                            "Album",
                            "album_key",
                            "album",
                            "title_key",
                            title)
                    .forEach(row::put);
            Map.of("artist_id", 1, "album_id", 1, "is_music", 1, "track", 1, "year", 2020)
                    .forEach(row::put);
            row.put("duration", size / SampleFiles.SOUND_BYTES_PER_MS);
        }
        return row;
    }
}
