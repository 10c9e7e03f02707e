package droidsweep.host.system.providers;

import android.app.ContentProviderHolder;
import android.content.ContentProvider;
import android.content.pm.ProviderInfo;
import android.net.Uri;
import android.provider.BlockedNumberContract;
import android.provider.CallLog;
import android.provider.Contacts;
import android.provider.Telephony;
import android.provider.UserDictionary;
import android.provider.VoicemailContract;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.system.apps.OtherPackages;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.google.PlayServices;
import droidsweep.host.system.permissions.Permissions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Finds content providers: the app's own, and the system's, which are made when a process first asks for them. */
public final class Providers {
    private record Entry(String packageName, Supplier<ContentProvider> make, String[] permissions) {}

    private static final Map<String, Entry> known = new LinkedHashMap<>();
    private static final Map<String, ContentProvider> running = new HashMap<>();

    private Providers() {}

    @SuppressWarnings("deprecation") // apps still use this part of Android
    public static void install() {
        add("media", MediaRequests.PACKAGE, MediaProvider::new);
        add("settings", "com.android.providers.settings", SettingsProvider::new);
        add(Documents.AUTHORITY, "com.android.externalstorage", Documents::new);
        add(ContactsProvider.AUTHORITY, "com.android.providers.contacts", ContactsProvider::new);
        add(
                "com.android.calendar",
                "com.android.providers.calendar",
                CalendarProvider::new,
                "READ_CALENDAR",
                "WRITE_CALENDAR");
        add(
                "call_log",
                "com.android.providers.contacts",
                () -> new ListProvider(CallLog.Calls.class),
                "READ_CALL_LOG",
                "WRITE_CALL_LOG");
        add("sms", "com.android.providers.telephony", () -> new ListProvider(Telephony.Sms.class), "READ_SMS");
        add("mms", "com.android.providers.telephony", () -> new ListProvider(Telephony.Mms.class), "READ_SMS");
        add(
                "mms-sms",
                "com.android.providers.telephony",
                () -> new ListProvider(Telephony.Threads.class, Telephony.Sms.class, Telephony.Mms.class),
                "READ_SMS");
        add(
                "telephony",
                "com.android.providers.telephony",
                () -> new ListProvider(Telephony.Carriers.class),
                "WRITE_APN_SETTINGS");
        add("icc", "com.android.phone", () -> new ListProvider(Contacts.Phones.class), "READ_CONTACTS");
        add(
                Contacts.AUTHORITY,
                "com.android.providers.contacts",
                () -> new ListProvider(Contacts.People.class, Contacts.ContactMethods.class, Contacts.Phones.class),
                "READ_CONTACTS",
                "WRITE_CONTACTS");
        add(
                VoicemailContract.AUTHORITY,
                "com.android.providers.contacts",
                () -> new ListProvider(VoicemailContract.Voicemails.class));
        add(
                BlockedNumberContract.AUTHORITY,
                "com.android.providers.blockednumber",
                () -> new ListProvider(BlockedNumberContract.BlockedNumbers.class),
                "READ_BLOCKED_NUMBERS");
        add(
                "user_dictionary",
                "com.android.providers.userdictionary",
                () -> new ListProvider(UserDictionary.Words.class));
        add("downloads", "com.android.providers.downloads", DownloadsProvider::new);
        add(Fonts.AUTHORITY, PlayServices.PACKAGE, Fonts.Source::new);
        Patches.useRealCode(
                "android.provider.MediaStore",
                "android.provider.CallLog",
                "android.provider.Telephony",
                "android.app.DownloadManager");
        Binders.activityManager()
                .on("getContentProvider", call -> open(call.arg(call.args().length - 3)))
                .on("refContentProvider", call -> true)
                .on("getProviderMimeType", call -> typeOf(call.arg(0)));
        Binders.packageManager().on("resolveContentProvider", call -> describe(call.arg(0)));
        Events.PROCESS_END.add(running::clear);
        ContentObservers.install();
        UriGrants.install();
        SystemSettings.install();
        MediaScanner.install();
    }

    /** Null if nothing has the authority. */
    static ProviderInfo describe(String authority) {
        for (ProviderInfo own : InstalledApp.providers()) {
            if (own.authority != null && Arrays.asList(own.authority.split(";")).contains(authority)) return own;
        }
        Entry entry = known.get(authority);
        if (entry == null) return null;
        ProviderInfo info = new ProviderInfo();
        info.authority = info.name = authority;
        info.packageName = entry.packageName();
        info.applicationInfo = OtherPackages.applicationInfo(entry.packageName());
        info.exported = info.grantUriPermissions = true;
        if (authority.equals(Documents.AUTHORITY)) {
            info.readPermission = info.writePermission = android.Manifest.permission.MANAGE_DOCUMENTS;
        }
        return info;
    }

    /** One of the system's providers. The process must be running. */
    @SuppressWarnings("unchecked") // the caller knows the class of the authority's provider
    static synchronized <T extends ContentProvider> T get(String authority) {
        ContentProvider provider = running.get(authority);
        if (provider == null) {
            provider = known.get(authority).make().get();
            provider.attachInfo(Callbacks.context(), describe(authority));
            running.put(authority, provider);
        }
        return (T) provider;
    }

    private static void add(String authority, String packageName, Supplier<ContentProvider> make, String... anyOf) {
        known.put(authority, new Entry(packageName, make, anyOf));
    }

    private static ContentProviderHolder open(String authority) {
        ProviderInfo info = describe(authority);
        if (info == null) return null;
        ContentProviderHolder holder = new ContentProviderHolder(info);
        holder.noReleaseNeeded = true;
        // With no provider in the holder, the process makes its own.
        if (info.packageName.equals(InstalledApp.name())) return holder;
        String[] permissions = known.get(authority).permissions();
        if (permissions.length > 0) Permissions.enforce("opening provider " + authority, permissions);
        holder.provider = get(authority).getIContentProvider();
        return holder;
    }

    private static String typeOf(Uri uri) {
        return known.containsKey(uri.getAuthority()) ? get(uri.getAuthority()).getType(uri) : null;
    }
}
