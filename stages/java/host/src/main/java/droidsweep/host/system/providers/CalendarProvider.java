package droidsweep.host.system.providers;

import android.database.sqlite.SQLiteDatabase;
import android.net.Uri;
import android.provider.CalendarContract;
import droidsweep.host.system.permissions.Permissions;
import java.util.List;

/** One local calendar with no events. Departure: a recurring event has only its first instance. */
final class CalendarProvider extends SqlProvider {
    CalendarProvider() {
        for (String table : List.of("calendars", "events", "reminders", "attendees", "colors", "extendedproperties")) {
            route("/" + table, table, "1", table.equals("events") ? "event" : table);
        }
        route(
                "/instances/when/(-?\\d+)/(-?\\d+)",
                "instances",
                "`end` >= $1 + 0 AND `begin` <= $2 + 0",
                "event-instance");
        route(
                "/instances/whenbyday/(\\d+)/(\\d+)",
                "instances",
                "endDay >= $1 + 0 AND startDay <= $2 + 0",
                "event-instance");
    }

    @Override
    void create(SQLiteDatabase empty) {
        table(
                empty,
                "calendars",
                "visible INTEGER DEFAULT 1, deleted INTEGER DEFAULT 0",
                CalendarContract.Calendars.class);
        table(
                empty,
                "events",
                "visible INTEGER DEFAULT 1, deleted INTEGER DEFAULT 0, allDay INTEGER DEFAULT 0",
                CalendarContract.Events.class);
        table(empty, "reminders", "", CalendarContract.Reminders.class);
        table(empty, "attendees", "", CalendarContract.Attendees.class);
        table(empty, "colors", "", CalendarContract.Colors.class);
        table(empty, "extendedproperties", "", CalendarContract.ExtendedProperties.class);
        empty.execSQL("""
        CREATE VIEW instances AS SELECT *, _id AS event_id, dtstart AS `begin`, ifnull(dtend, dtstart) AS `end`,
          dtstart / 86400000 + 2440588 AS startDay, ifnull(dtend, dtstart) / 86400000 + 2440588 AS endDay,
          dtstart / 60000 % 1440 AS startMinute, ifnull(dtend, dtstart) / 60000 % 1440 AS endMinute FROM events""");
        empty.execSQL("""
        INSERT INTO calendars (name, calendar_displayName, account_name, account_type, ownerAccount, calendar_color,
          calendar_access_level, calendar_timezone, sync_events, isPrimary)
        VALUES ('Personal', 'Personal', 'Phone', 'LOCAL', 'Phone', -14575885, 700, 'UTC', 1, 1)""");
    }

    @Override
    void check(Uri uri, boolean write) {
        Permissions.enforce((write ? "writing " : "reading ") + uri, write ? "WRITE_CALENDAR" : "READ_CALENDAR");
    }
}
