package droidsweep.host.system.providers;

import android.content.UriPermission;
import android.net.Uri;
import droidsweep.host.packages.PackageService;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.system.common.PersistentState;
import java.util.LinkedHashMap;

/** The URIs whose grants the app has made lasting. */
final class UriGrants {
    private static final PersistentState<LinkedHashMap<String, Integer>> persisted =
            new PersistentState<>("uri-grants", LinkedHashMap::new);

    private UriGrants() {}

    static void install() {
        Binders.Service service = Framework.API >= 29
                ? Binders.service("uri_grants", "android.app.IUriGrantsManager")
                : Binders.activityManager();
        service.run(
                        "takePersistableUriPermission",
                        call -> persisted.change(
                                all -> all.merge(call.arg(0).toString(), call.arg(1), (old, added) -> old | added)))
                .run(
                        "releasePersistableUriPermission",
                        call -> persisted.change(all -> all.remove(call.arg(0).toString())))
                .on(
                        "getPersistedUriPermissions getUriPermissions",
                        call -> PackageService.slice(persisted.get().entrySet().stream()
                                .map(grant -> new UriPermission(Uri.parse(grant.getKey()), grant.getValue(), 0))
                                .toList()));
        Events.CLEAR_DATA.add(persisted::clear);
    }
}
