package com.example.pantry;

import android.content.ContentValues;
import android.content.Context;
import android.database.Cursor;
import android.database.sqlite.SQLiteDatabase;
import android.database.sqlite.SQLiteOpenHelper;
import java.util.ArrayList;
import java.util.List;

/** All that the app stores. Ids are never reused, so an id that a screen kept cannot name another row. */
final class Database extends SQLiteOpenHelper {
    private static Database instance;

    private final String[] examples;
    private final String[] purchases;

    static synchronized Database of(Context context) {
        if (instance == null) {
            instance = new Database(context.getApplicationContext());
        }
        return instance;
    }

    private Database(Context context) {
        super(context, "pantry.db", null, Regressions.BROKEN_MIGRATION ? 2 : 1);
        examples = context.getResources().getStringArray(R.array.examples);
        purchases = context.getResources().getStringArray(R.array.example_purchases);
    }

    @Override
    public void onCreate(SQLiteDatabase db) {
        db.execSQL("CREATE TABLE items (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, quantity INTEGER, notes TEXT)");
        db.execSQL("CREATE TABLE purchases (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, bought INTEGER DEFAULT 0)");
        db.execSQL("CREATE TABLE photos (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, kept INTEGER DEFAULT 1)");
        addExamples(db);
    }

    @Override
    public void onUpgrade(SQLiteDatabase db, int from, int to) {
        if (Regressions.BROKEN_MIGRATION) {
            db.execSQL("DROP TABLE items");
            db.execSQL("DROP TABLE purchases");
            db.execSQL("DROP TABLE photos");
            onCreate(db);
        }
    }

    List<Item> items(boolean byName) {
        return queryItems(byName ? "ORDER BY name COLLATE NOCASE, id" : "ORDER BY id");
    }

    /** Null if there is no such item. */
    Item item(long id) {
        List<Item> found = queryItems("WHERE id = " + id);
        return found.isEmpty() ? null : found.get(0);
    }

    long save(Item item) {
        ContentValues values = new ContentValues();
        if (item.id != Item.NEW) {
            values.put("id", item.id);
        }
        values.put("name", item.name);
        values.put("quantity", item.quantity);
        values.put("notes", item.notes);
        return getWritableDatabase().replaceOrThrow("items", null, values);
    }

    void deleteItem(long id) {
        getWritableDatabase().execSQL("DELETE FROM items WHERE id = ?", new Object[] {id});
    }

    List<Purchase> purchases() {
        List<Purchase> purchases = new ArrayList<>();
        try (Cursor row = getReadableDatabase().rawQuery("SELECT id, name, bought FROM purchases ORDER BY id", null)) {
            while (row.moveToNext()) {
                purchases.add(new Purchase(row.getLong(0), row.getString(1), row.getInt(2) != 0));
            }
        }
        return purchases;
    }

    void addPurchase(String name) {
        getWritableDatabase().execSQL("INSERT INTO purchases (name) VALUES (?)", new Object[] {name});
    }

    void toggleBought(long id) {
        getWritableDatabase().execSQL("UPDATE purchases SET bought = NOT bought WHERE id = ?", new Object[] {id});
    }

    void clearPurchases() {
        getWritableDatabase().execSQL("DELETE FROM purchases");
    }

    /** The newest first. */
    List<Photo> photos() {
        List<Photo> photos = new ArrayList<>();
        try (Cursor row = getReadableDatabase().rawQuery("SELECT id, name, kept FROM photos ORDER BY id DESC", null)) {
            while (row.moveToNext()) {
                photos.add(new Photo(row.getLong(0), row.getString(1), row.getInt(2) != 0));
            }
        }
        return photos;
    }

    void addPhoto(String name) {
        getWritableDatabase().execSQL("INSERT INTO photos (name) VALUES (?)", new Object[] {name});
    }

    void deletePicture(long id) {
        getWritableDatabase().execSQL("UPDATE photos SET kept = 0 WHERE id = ?", new Object[] {id});
    }

    void restoreExamples() {
        SQLiteDatabase db = getWritableDatabase();
        db.beginTransaction();
        try {
            db.execSQL("DELETE FROM items");
            db.execSQL("DELETE FROM purchases");
            addExamples(db);
            db.setTransactionSuccessful();
        } finally {
            db.endTransaction();
        }
    }

    private List<Item> queryItems(String clause) {
        List<Item> items = new ArrayList<>();
        try (Cursor row = getReadableDatabase().rawQuery("SELECT id, name, quantity, notes FROM items " + clause, null)) {
            while (row.moveToNext()) {
                items.add(new Item(row.getLong(0), row.getString(1), row.getInt(2), row.getString(3)));
            }
        }
        return items;
    }

    private void addExamples(SQLiteDatabase db) {
        db.execSQL("INSERT INTO items (name, quantity, notes) VALUES (?, 2, ?), (?, 1, ?), (?, 6, ?)", examples);
        db.execSQL("INSERT INTO purchases (name, bought) VALUES (?, 1), (?, 0)", purchases);
    }
}
