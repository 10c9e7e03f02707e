package droidsweep.host.system.providers;

import android.database.IContentObserver;
import android.net.Uri;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.ApiLevels;
import droidsweep.host.system.common.Callbacks;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/** Content observers. They hear of a change on a binder thread, after the call that made it. */
final class ContentObservers {
    private record Registration(Uri uri, boolean descendants, IContentObserver observer) {
        boolean covers(Uri changed) {
            if (!Objects.equals(uri.getAuthority(), changed.getAuthority())) return false;
            List<String> mine = uri.getPathSegments();
            List<String> theirs = changed.getPathSegments();
            int common = Math.min(mine.size(), theirs.size());
            return mine.subList(0, common).equals(theirs.subList(0, common))
                    && (descendants || theirs.size() <= mine.size());
        }
    }

    private static final List<Registration> registered = new CopyOnWriteArrayList<>();

    private ContentObservers() {}

    static void install() {
        Binders.service("content", "android.content.IContentService")
                .run(
                        "registerContentObserver",
                        call -> registered.add(new Registration(check(call.arg(0)), call.arg(1), call.arg(2))))
                .run("unregisterContentObserver", call -> registered.removeIf(one -> one.observer() == call.arg(0)))
                .run("notifyChange", call -> {
                    for (Uri uri : call.arg(0) instanceof Uri[] all ? all : new Uri[] {call.arg(0)}) {
                        changed(check(uri), call.arg(1), call.arg(2));
                    }
                });
        Events.PROCESS_END.add(registered::clear);
    }

    static void changed(Uri uri) {
        changed(uri, null, false);
    }

    private static void changed(Uri uri, IContentObserver source, boolean tellSource) {
        for (Registration one : registered) {
            boolean self = one.observer() == source;
            if (!one.covers(uri) || self && !tellSource) continue;
            Callbacks.onBinderThread(() -> Reflect.callByType(
                    one.observer(), Framework.API >= 30 ? "onChangeEtc" : "onChange", self, uri, new Uri[] {uri}));
        }
    }

    /** A phone has more providers than this device, so only a missing one in the app's own name is held against it. */
    private static Uri check(Uri uri) {
        String authority = uri.getAuthority();
        if (ApiLevels.both(26)
                && authority != null
                && authority.startsWith(InstalledApp.name())
                && Providers.describe(authority) == null) {
            throw PlatformExceptions.mark(new SecurityException("Failed to find provider " + authority
                    + " for user 0; expected to find a valid ContentProvider for this authority"));
        }
        return uri;
    }
}
