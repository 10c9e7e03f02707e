package droidsweep.host.system;

import droidsweep.host.system.apps.OtherApps;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.components.Alarms;
import droidsweep.host.system.components.AwaitAlarm;
import droidsweep.host.system.components.Broadcasts;
import droidsweep.host.system.components.IncomingIntents;
import droidsweep.host.system.components.Jobs;
import droidsweep.host.system.components.PendingIntents;
import droidsweep.host.system.components.Services;
import droidsweep.host.system.google.PlayServices;
import droidsweep.host.system.graphics.Bitmaps;
import droidsweep.host.system.graphics.Gifs;
import droidsweep.host.system.graphics.Pdfs;
import droidsweep.host.system.graphics.Surfaces;
import droidsweep.host.system.identity.Accounts;
import droidsweep.host.system.identity.KeyStoreProvider;
import droidsweep.host.system.identity.ScreenLock;
import droidsweep.host.system.launcher.HomeScreen;
import droidsweep.host.system.media.Sounds;
import droidsweep.host.system.network.Connectivity;
import droidsweep.host.system.network.ListeningSockets;
import droidsweep.host.system.network.Sockets;
import droidsweep.host.system.network.Tls;
import droidsweep.host.system.notices.Notifications;
import droidsweep.host.system.permissions.Permissions;
import droidsweep.host.system.providers.Providers;
import droidsweep.host.system.services.ApiMisuse;
import droidsweep.host.system.services.Clipboard;
import droidsweep.host.system.services.CodeLoaders;
import droidsweep.host.system.services.Hardware;
import droidsweep.host.system.services.Search;
import droidsweep.host.system.services.SimpleServices;
import droidsweep.host.system.services.TimeZones;
import droidsweep.host.system.storage.Descriptors;
import droidsweep.host.system.storage.FileUris;
import droidsweep.host.system.storage.MimeTypes;
import droidsweep.host.system.storage.SharedStorage;
import droidsweep.host.system.storage.SqliteRandom;
import droidsweep.host.web.WebViews;
import java.util.List;

/**
 * The rest of the phone: what its system server, its providers and its other apps do for an app. See docs/system.md.
 */
public final class SystemServer {
    /** For {@link droidsweep.host.loading.AppCode}. */
    public static final List<Class<?>> HOOKS = List.of(Sockets.class, ListeningSockets.class);

    private SystemServer() {}

    /** Comes after the other parts, some of whose answers it extends. Listeners run in this order too. */
    public static void install() {
        Callbacks.install();
        Permissions.install();
        Services.install();
        Broadcasts.install();
        PendingIntents.install();
        Alarms.install();
        Jobs.install();
        AwaitAlarm.install();
        IncomingIntents.install();
        Notifications.install();
        HomeScreen.install();
        MimeTypes.install();
        SharedStorage.install();
        FileUris.install();
        Providers.install();
        OtherApps.install();
        PlayServices.install();
        Connectivity.install();
        KeyStoreProvider.install();
        ScreenLock.install();
        Accounts.install();
        Sounds.install();
        WebViews.install();
        Clipboard.install();
        CodeLoaders.install();
        Search.install();
        Hardware.install();
        SimpleServices.install();
        TimeZones.install();
        Tls.install();
        Descriptors.install();
        SqliteRandom.install();
        Gifs.install();
        Pdfs.install();
        Bitmaps.install();
        Surfaces.install();
        ApiMisuse.install();
    }
}
