package droidsweep.host.system.services;

import android.app.SearchableInfo;
import android.content.ComponentName;
import android.content.pm.ActivityInfo;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Patches;
import droidsweep.host.system.common.Callbacks;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds an activity's searchable configuration, as Android's Searchables does. */
public final class Search {
    private static final String DEFAULT = "android.app.default_searchable";

    private Search() {}

    public static void install() {
        Patches.useRealCode("android.app.SearchManager");
        Binders.service("search", "android.app.ISearchManager").on("getSearchableInfo", call -> find(call.arg(0)));
    }

    private static SearchableInfo find(ComponentName name) {
        ActivityInfo activity = InstalledApp.find(InstalledApp.manifest().activities, name, 0);
        if (activity == null) return null;
        SearchableInfo own = declaredBy(activity);
        if (own != null) return own;
        String other = Stream.of(activity.metaData, activity.applicationInfo.metaData)
                .filter(Objects::nonNull)
                .map(data -> data.getString(DEFAULT))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("*");
        if (other.equals("*")) return null;
        return declaredBy(InstalledApp.find(
                InstalledApp.manifest().activities, ComponentName.createRelative(InstalledApp.name(), other), 0));
    }

    private static SearchableInfo declaredBy(ActivityInfo activity) {
        return activity == null ? null : SearchableInfo.getActivityMetaData(Callbacks.context(), activity, 0);
    }
}
