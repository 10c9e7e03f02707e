package droidsweep.host.system.providers;

import android.content.ContentUris;
import android.database.sqlite.SQLiteDatabase;
import android.net.Uri;
import android.os.ParcelFileDescriptor;
import android.provider.ContactsContract;
import android.provider.ContactsContract.CommonDataKinds.Email;
import android.provider.ContactsContract.CommonDataKinds.Event;
import android.provider.ContactsContract.CommonDataKinds.Phone;
import android.provider.ContactsContract.CommonDataKinds.StructuredName;
import android.provider.ContactsContract.CommonDataKinds.StructuredPostal;
import droidsweep.host.system.common.PersistentState;
import droidsweep.host.system.permissions.Permissions;
import java.io.FileNotFoundException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two contacts. Departure: raw contacts are never joined, so each is a contact with the same id. */
public final class ContactsProvider extends SqlProvider {
    public record Person(String given, String family, String phone, String birthday) {
        public String name() {
            return given + " " + family;
        }
    }

    public static final String AUTHORITY = ContactsContract.AUTHORITY;
    public static final List<Person> PEOPLE = List.of(
            new Person("Ada", "Archer", "+12025550101", "1990-06-20"),
            new Person("Ben", "Baker", "+12025550102", "1985-12-03"));

    /** In the order of each person's rows of data, after the name. */
    private static final Map<String, String> KINDS = new LinkedHashMap<>();

    private static final int ROWS_PER_PERSON = 5;
    /** The picker's result is readable without a permission. */
    private static final PersistentState<HashSet<String>> picked =
            new PersistentState<>("picked-contacts", HashSet::new);

    static {
        KINDS.put("phones", Phone.CONTENT_ITEM_TYPE);
        KINDS.put("emails", Email.CONTENT_ITEM_TYPE);
        KINDS.put("postals", StructuredPostal.CONTENT_ITEM_TYPE);
    }

    ContactsProvider() {
        String like = "display_name LIKE '%' || $1 || '%'";
        route("/contacts", "people", "1", "contact");
        route("/raw_contacts", "people", "1", "raw_contact");
        route("/contacts/lookup/([^/]+)", "people", "lookup = $1", "contact");
        route("/contacts/filter/?([^/]*)", "people", like, "contact");
        route("/contacts/(?:strequent|frequent)", "people", "starred = 1", "contact");
        route(
                "/(?:raw_)?contacts/(?:lookup/[^/]+/)?(\\d+)/(?:data|entity|entities)",
                "data",
                "contact_id = $1",
                "data");
        route("/contacts/(\\d+)/photo", "data", "0", "photo");
        route("/(?:data|raw_contact_entities)", "data", "1", "data");
        KINDS.forEach((path, type) -> {
            String kind = "mimetype = '" + type + "'";
            String name = type.substring(type.indexOf('/') + 1);
            route("/data/" + path, "data", kind, name);
            route(
                    "/data/" + path + "/(?:filter|lookup)/?([^/]*)",
                    "data",
                    kind + " AND (data1 LIKE $1 || '%' OR " + like + ")",
                    name);
        });
        route("/phone_lookup/([^/]*)", "data", "number = $1", "phone_lookup");
        route("/groups(?:_summary)?", "groups", "1", "group");
        route("/(?:profile.*|directories|settings)", "data", "0", "contact");
    }

    /** What the picker returns for one of {@link #PEOPLE}, when it was asked for this MIME type. */
    public static Uri pick(Person person, String type) {
        int place = PEOPLE.indexOf(person);
        List<String> kinds = KINDS.values().stream()
                .map(kind -> kind.substring(kind.indexOf('/')))
                .toList();
        int kind = type == null ? -1 : kinds.indexOf(type.substring(Math.max(0, type.indexOf('/'))));
        Uri uri = kind < 0
                ? ContactsContract.Contacts.getLookupUri(place + 1, "key" + (place + 1))
                : ContentUris.withAppendedId(ContactsContract.Data.CONTENT_URI, place * ROWS_PER_PERSON + kind + 2);
        picked.change(all -> all.add(uri.toString()));
        return uri;
    }

    @Override
    void create(SQLiteDatabase empty) {
        String flags = "starred INTEGER DEFAULT 0, deleted INTEGER DEFAULT 0, in_visible_group INTEGER DEFAULT 1";
        table(empty, "people", flags, ContactsContract.Contacts.class, ContactsContract.RawContacts.class);
        table(
                empty,
                "data",
                flags + ", number TEXT, data15 BLOB, account_name TEXT, account_type TEXT",
                ContactsContract.Data.class,
                ContactsContract.PhoneLookup.class,
                ContactsContract.RawContactsEntity.class);
        table(empty, "groups", "deleted INTEGER DEFAULT 0", ContactsContract.Groups.class);
        String insert = "INSERT INTO data (raw_contact_id, mimetype, data1, data2, data3) VALUES (?, ?, ?, ?, ?)";
        for (Person person : PEOPLE) {
            long id = empty.insertOrThrow("people", "_id", null);
            String mail = person.given().toLowerCase(Locale.ROOT) + "@example.com";
            empty.execSQL(insert, new Object[] {
                id, StructuredName.CONTENT_ITEM_TYPE, person.name(), person.given(), person.family()
            });
            empty.execSQL(insert, new Object[] {id, Phone.CONTENT_ITEM_TYPE, person.phone(), Phone.TYPE_MOBILE, null});
            empty.execSQL(insert, new Object[] {id, Email.CONTENT_ITEM_TYPE, mail, Email.TYPE_HOME, null});
            empty.execSQL(insert, new Object[] {id, StructuredPostal.CONTENT_ITEM_TYPE, id + " Main Street", 1, null});
            empty.execSQL(
                    insert, new Object[] {id, Event.CONTENT_ITEM_TYPE, person.birthday(), Event.TYPE_BIRTHDAY, null});
        }
    }

    @Override
    void check(Uri uri, boolean write) {
        if (!write && picked.get().stream().anyMatch(uri.toString()::startsWith)) return;
        Permissions.enforce((write ? "writing " : "reading ") + uri, write ? "WRITE_CONTACTS" : "READ_CONTACTS");
    }

    @Override
    void refresh() {
        String own = " FROM data WHERE raw_contact_id = people._id AND mimetype = ";
        String name = "(SELECT ifnull(data1, trim(ifnull(data2, '') || ' ' || ifnull(data3, '')))" + own + "'"
                + StructuredName.CONTENT_ITEM_TYPE + "')";
        database().execSQL("DELETE FROM data WHERE raw_contact_id NOT IN (SELECT _id FROM people)");
        database()
                .execSQL("UPDATE people SET contact_id = _id, name_raw_contact_id = _id, lookup = "
                        + "'key' || _id, display_name = "
                        + name + ", display_name_alt = " + name + ", sort_key = " + name
                        + ", has_phone_number = EXISTS (SELECT 1" + own + "'" + Phone.CONTENT_ITEM_TYPE + "')");
        String shared = Stream.of(
                        "contact_id",
                        "lookup",
                        "display_name",
                        "display_name_alt",
                        "sort_key",
                        "has_phone_number",
                        "starred",
                        "account_name",
                        "account_type")
                .map(column -> column + " = (SELECT " + column + " FROM people WHERE people._id = data.raw_contact_id)")
                .collect(Collectors.joining(", "));
        database()
                .execSQL("UPDATE data SET " + shared + ", data_id = _id, number = CASE mimetype WHEN '"
                        + Phone.CONTENT_ITEM_TYPE + "' THEN data1 END");
    }

    @Override
    public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
        throw new FileNotFoundException("No photo for " + uri);
    }
}
