package droidsweep.host.system.launcher;

import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.ParceledListSlice;
import android.content.pm.ResolveInfo;
import android.content.pm.ShortcutInfo;
import android.content.pm.ShortcutManager;
import android.content.res.Resources;
import android.content.res.XmlResourceParser;
import droidsweep.host.activity.Activities;
import droidsweep.host.packages.AppResources;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.packages.PackageService;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.system.common.TapTarget;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.xmlpull.v1.XmlPullParser;
import org.xmlpull.v1.XmlPullParserException;

/** The shortcuts of the app's icon: those in its manifest, and those that it publishes. None can be pinned. */
final class Shortcuts {
    private static final String ANDROID = "http://schemas.android.com/apk/res/android";
    private static final int MOST = 15;
    private static final int ICON_PX = 192;

    private static final Map<String, ShortcutInfo> published = Collections.synchronizedMap(new LinkedHashMap<>());

    private Shortcuts() {}

    static void install() {
        Patches.useRealCode("android.content.pm.ShortcutManager");
        Binders.service("shortcut", "android.content.pm.IShortcutService")
                .on("setDynamicShortcuts", call -> {
                    published.clear();
                    return each(call, Shortcuts::publish);
                })
                .on("addDynamicShortcuts", call -> each(call, Shortcuts::publish))
                .on("updateShortcuts", call -> true)
                .run("pushDynamicShortcut", call -> publish(call.arg(1)))
                .run(
                        "removeDynamicShortcuts removeLongLivedShortcuts disableShortcuts",
                        call -> published.keySet().removeAll(call.<List<?>>arg(1)))
                .run("removeAllDynamicShortcuts", call -> published.clear())
                .on("getDynamicShortcuts", call -> PackageService.slice(dynamic()))
                .on(
                        "getShortcuts",
                        call -> (call.flags(1) & ShortcutManager.FLAG_MATCH_DYNAMIC) == 0
                                ? null
                                : PackageService.slice(dynamic()))
                .on("getMaxShortcutCountPerActivity getRemainingCallCount", call -> MOST)
                .on("getIconMaxDimensions", call -> ICON_PX)
                .on("requestPinShortcut", call -> answer(call, "false"))
                .on("createShortcutResultIntent", call -> answer(call, new Intent()));
        Events.CLEAR_DATA.add(published::clear);
        Events.WIPE.add(published::clear);
    }

    static List<TapTarget> tapTargets() {
        List<TapTarget> targets = new ArrayList<>();
        Intent icon = new Intent(Intent.ACTION_MAIN).addCategory(Intent.CATEGORY_LAUNCHER);
        for (ResolveInfo match : InstalledApp.resolve(InstalledApp.manifest().activities, icon, null, 0)) {
            try {
                readDeclared(match.activityInfo, targets);
            } catch (IOException | XmlPullParserException | Resources.NotFoundException unreadable) {
                // A phone does not list them either.
            }
        }
        for (ShortcutInfo shortcut : dynamic()) {
            if (shortcut.getIntents() != null)
                addTarget(targets, shortcut.getShortLabel(), List.of(shortcut.getIntents()));
        }
        return targets;
    }

    private static void readDeclared(ActivityInfo activity, List<TapTarget> targets)
            throws IOException, XmlPullParserException {
        int xml = activity.metaData == null ? 0 : activity.metaData.getInt("android.app.shortcuts");
        if (xml == 0) return;
        Resources resources = AppResources.get();
        try (XmlResourceParser parser = resources.getXml(xml)) {
            List<Intent> intents = null; // null outside an enabled shortcut
            CharSequence label = null;
            for (int event; (event = parser.next()) != XmlPullParser.END_DOCUMENT; ) {
                boolean isShortcut = "shortcut".equals(parser.getName());
                if (event == XmlPullParser.START_TAG && isShortcut) {
                    intents = parser.getAttributeBooleanValue(ANDROID, "enabled", true) ? new ArrayList<>() : null;
                    label = resources.getText(parser.getAttributeResourceValue(ANDROID, "shortcutShortLabel", 0));
                } else if (event == XmlPullParser.START_TAG && parser.getName().equals("intent") && intents != null) {
                    intents.add(Intent.parseIntent(resources, parser, parser));
                } else if (event == XmlPullParser.END_TAG && isShortcut && intents != null && !intents.isEmpty()) {
                    intents.get(0).addFlags(Intent.FLAG_ACTIVITY_CLEAR_TASK);
                    addTarget(targets, label, intents);
                    intents = null;
                }
            }
        }
    }

    private static void addTarget(List<TapTarget> targets, CharSequence label, List<Intent> intents) {
        targets.add(new TapTarget("shortcut", String.valueOf(label), () -> {
            for (Intent intent : intents) {
                Activities.start(new Intent(intent).addFlags(Intent.FLAG_ACTIVITY_NEW_TASK), intent.getType());
            }
        }));
    }

    private static List<ShortcutInfo> dynamic() {
        return new ArrayList<>(published.values());
    }

    private static void publish(ShortcutInfo shortcut) {
        if (published.size() < MOST || published.containsKey(shortcut.getId()))
            published.put(shortcut.getId(), shortcut);
    }

    private static boolean each(Call call, Consumer<ShortcutInfo> action) {
        call.<ParceledListSlice<ShortcutInfo>>arg(1).getList().forEach(action);
        return true;
    }

    /** Later API levels take the answer through a future, which is their last argument. */
    @SuppressWarnings("unchecked") // the binder method decides the type of the result
    private static Object answer(Call call, Object value) {
        if (call.arg(call.args().length - 1) instanceof CompletableFuture<?> future) {
            ((CompletableFuture<Object>) future).complete(value);
            return null;
        }
        return value instanceof Intent ? value : null;
    }
}
