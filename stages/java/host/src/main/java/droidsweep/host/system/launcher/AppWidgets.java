package droidsweep.host.system.launcher;

import static android.appwidget.AppWidgetManager.ACTION_APPWIDGET_CONFIGURE;
import static android.appwidget.AppWidgetManager.ACTION_APPWIDGET_DELETED;
import static android.appwidget.AppWidgetManager.ACTION_APPWIDGET_DISABLED;
import static android.appwidget.AppWidgetManager.ACTION_APPWIDGET_ENABLED;
import static android.appwidget.AppWidgetManager.ACTION_APPWIDGET_UPDATE;
import static android.appwidget.AppWidgetManager.EXTRA_APPWIDGET_ID;
import static android.appwidget.AppWidgetManager.EXTRA_APPWIDGET_IDS;

import android.app.Activity;
import android.appwidget.AppWidgetManager;
import android.appwidget.AppWidgetProviderInfo;
import android.content.ComponentName;
import android.content.Intent;
import android.os.Bundle;
import android.widget.RemoteViews;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.packages.PackageService;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.system.common.TapTarget;
import droidsweep.host.system.components.Broadcasts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The widgets on the home screen, at most one of each provider, after Android's AppWidgetServiceImpl. */
final class AppWidgets {
    private static final int SIDE_DP = 300;

    private static final List<Widget> placed = new CopyOnWriteArrayList<>();
    private static int lastId;

    private AppWidgets() {}

    static void install() {
        Patches.useRealCode("android.appwidget.*");
        Binders.service("appwidget", "com.android.internal.appwidget.IAppWidgetService")
                .on("allocateAppWidgetId", call -> ++lastId)
                .on(
                        "getAppWidgetIds",
                        call -> of(call.<ComponentName>arg(0))
                                .mapToInt(widget -> widget.id)
                                .toArray())
                .on(
                        "getAppWidgetInfo",
                        call -> with(call.flags(1))
                                .map(widget -> widget.provider)
                                .findAny()
                                .orElse(null))
                .on("getAppWidgetOptions", call -> with(call.flags(1)).findAny().isPresent() ? options() : new Bundle())
                .on("getInstalledProvidersForProfile", call -> PackageService.slice(WidgetProviders.all()))
                .run("updateAppWidgetIds", call -> with(call.<int[]>arg(1)).forEach(widget -> widget.show(call.arg(2))))
                .run(
                        "updateAppWidgetProvider",
                        call -> of(call.<ComponentName>arg(0)).forEach(widget -> widget.show(call.<RemoteViews>arg(1))))
                .run(
                        "partiallyUpdateAppWidgetIds",
                        call -> with(call.<int[]>arg(1)).forEach(one -> one.merge(call.arg(2))))
                .run(
                        "notifyAppWidgetViewDataChanged",
                        call -> with(call.<int[]>arg(1)).forEach(Widget::reloadRows));
        Events.WIPE.add(() -> {
            placed.clear();
            lastId = 0;
        });
    }

    static List<AppWidgetProviderInfo> unplaced() {
        return WidgetProviders.all().stream()
                .filter(provider -> of(provider.provider).findAny().isEmpty())
                .toList();
    }

    /** The provider hears of it at once, even if the user has yet to configure it. */
    static void place(AppWidgetProviderInfo provider, ForeignScreen home) {
        Widget widget = new Widget(++lastId, provider);
        placed.add(widget);
        Broadcasts.send(intent(ACTION_APPWIDGET_ENABLED, provider.provider));
        Broadcasts.send(intent(ACTION_APPWIDGET_UPDATE, provider.provider)
                .putExtra(EXTRA_APPWIDGET_IDS, new int[] {widget.id}));
        HomeScreen.refresh();
        if (provider.configure == null) return;
        Intent configure =
                intent(ACTION_APPWIDGET_CONFIGURE, provider.configure).putExtra(EXTRA_APPWIDGET_ID, widget.id);
        home.startForResult(configure, result -> {
            if (result != Activity.RESULT_OK) remove(widget);
        });
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    static List<TapTarget> tapTargets() {
        List<TapTarget> targets = new ArrayList<>();
        for (Widget widget : placed) {
            targets.addAll(widget.tapTargets());
            targets.add(new TapTarget("remove_widget", "Remove widget " + widget.provider.label, () -> remove(widget)));
        }
        return targets;
    }

    private static void remove(Widget widget) {
        if (!placed.remove(widget)) return;
        ComponentName provider = widget.provider.provider;
        Broadcasts.send(intent(ACTION_APPWIDGET_DELETED, provider).putExtra(EXTRA_APPWIDGET_ID, widget.id));
        Broadcasts.send(intent(ACTION_APPWIDGET_DISABLED, provider));
        HomeScreen.refresh();
    }

    private static Intent intent(String action, ComponentName to) {
        return new Intent(action).setComponent(to).setPackage(InstalledApp.name());
    }

    private static Stream<Widget> of(ComponentName provider) {
        return placed.stream().filter(widget -> widget.provider.provider.equals(provider));
    }

    private static Stream<Widget> with(int... ids) {
        return placed.stream()
                .filter(widget -> ids != null && Arrays.stream(ids).anyMatch(id -> id == widget.id));
    }

    private static Bundle options() {
        Bundle options = new Bundle();
        options.putInt(
                AppWidgetManager.OPTION_APPWIDGET_HOST_CATEGORY, AppWidgetProviderInfo.WIDGET_CATEGORY_HOME_SCREEN);
        Stream.of(
                        AppWidgetManager.OPTION_APPWIDGET_MIN_WIDTH,
                        AppWidgetManager.OPTION_APPWIDGET_MAX_WIDTH,
                        AppWidgetManager.OPTION_APPWIDGET_MIN_HEIGHT,
                        AppWidgetManager.OPTION_APPWIDGET_MAX_HEIGHT)
                .forEach(side -> options.putInt(side, SIDE_DP));
        return options;
    }
}
