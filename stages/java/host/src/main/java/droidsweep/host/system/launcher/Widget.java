package droidsweep.host.system.launcher;

import android.app.PendingIntent;
import android.appwidget.AppWidgetProviderInfo;
import android.content.Intent;
import android.os.IBinder;
import android.os.RemoteException;
import android.widget.RemoteViews;
import com.android.internal.widget.IRemoteViewsFactory;
import droidsweep.host.process.AppProcess;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.common.RemoteClicks;
import droidsweep.host.system.common.TapTarget;
import droidsweep.host.system.components.PendingIntents;
import droidsweep.host.system.components.Services;
import droidsweep.host.time.Timers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One widget on the home screen: the views that the app last gave it, and the first rows of its lists. */
final class Widget {
    private static final int MAX_ROWS = 3;

    final int id;
    final AppWidgetProviderInfo provider;
    private RemoteViews views;
    private RemoteClicks shown;
    /** The clicks in each list's rows, by the list's id. */
    private final Map<Integer, List<RemoteClicks.Click>> rows = new HashMap<>();

    Widget(int id, AppWidgetProviderInfo provider) {
        this.id = id;
        this.provider = provider;
    }

    void show(RemoteViews update) {
        views = update;
        later(() -> {
            shown = update == null ? null : new RemoteClicks(update);
            if (shown == null) return;
            shown.lists.forEach((list, source) -> {
                if (source.service == null) rows.put(list, clicksOf(source.given));
                else if (rows.putIfAbsent(list, List.of()) == null) load(list, source.service);
            });
        });
    }

    void merge(RemoteViews part) {
        if (views == null) return;
        views.mergeRemoteViews(part);
        show(views);
    }

    void reloadRows() {
        later(() -> {
            if (shown == null) return;
            shown.lists.forEach((list, source) -> {
                if (source.service != null) load(list, source.service);
            });
        });
    }

    List<TapTarget> tapTargets() {
        List<TapTarget> targets = new ArrayList<>();
        if (shown == null) return targets;
        for (RemoteClicks.Click click : shown.clicks)
            addTarget(targets, "widget", click.label(), click.pending(), null);
        shown.lists.forEach((list, source) -> {
            for (RemoteClicks.Click click : rows.getOrDefault(list, List.of())) {
                if (click.fill() != null)
                    addTarget(targets, "widget_row", click.label(), source.template, click.fill());
            }
        });
        return targets;
    }

    private static void addTarget(
            List<TapTarget> targets, String kind, String label, PendingIntent pending, Intent fill) {
        if (pending != null) targets.add(new TapTarget(kind, label, () -> PendingIntents.send(pending, fill)));
    }

    private void load(int list, Intent service) {
        Runnable[] unbind = new Runnable[1];
        Intent intent = new Intent(service).putExtra("remoteAdapterAppWidgetId", id);
        unbind[0] = Services.bindForSystem(
                intent,
                binder -> Callbacks.onBinderThread(() -> {
                    List<RemoteViews> first = firstRows(binder);
                    later(() -> {
                        rows.put(list, clicksOf(first));
                        unbind[0].run();
                    });
                }));
    }

    /** The calls of Android's RemoteViewsAdapter, in its order. */
    private static List<RemoteViews> firstRows(IBinder binder) {
        IRemoteViewsFactory factory = IRemoteViewsFactory.Stub.asInterface(binder);
        List<RemoteViews> first = new ArrayList<>();
        try {
            factory.onDataSetChanged();
            factory.hasStableIds();
            factory.getViewTypeCount();
            int count = Math.min(factory.getCount(), MAX_ROWS);
            factory.getLoadingView();
            for (int position = 0; position < count; position++) {
                RemoteViews row = factory.getViewAt(position);
                factory.getItemId(position);
                if (row != null) first.add(row);
            }
        } catch (RemoteException impossible) {
            throw new IllegalStateException(impossible);
        }
        return first;
    }

    private static List<RemoteClicks.Click> clicksOf(List<RemoteViews> rows) {
        return rows.stream()
                .limit(MAX_ROWS)
                .flatMap(row -> new RemoteClicks(row).clicks.stream())
                .toList();
    }

    /** On the main thread, unless the process has ended by then. */
    private static void later(Runnable change) {
        Timers.after(0, () -> {
            if (!AppProcess.isRunning()) return;
            change.run();
            HomeScreen.refresh();
        });
    }
}
