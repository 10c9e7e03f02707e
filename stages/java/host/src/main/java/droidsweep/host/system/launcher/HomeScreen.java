package droidsweep.host.system.launcher;

import android.app.Activity;
import android.appwidget.AppWidgetProviderInfo;
import droidsweep.host.actions.Actions;
import droidsweep.host.activity.Activities;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.system.common.TapTarget;

/** The action open-home-screen: the launcher, with the app's shortcuts and widgets as buttons. */
public final class HomeScreen {
    private static final String ID = "com.android.launcher3:id/";

    /** The one that was opened last. */
    private static ForeignScreen screen;

    private HomeScreen() {}

    public static void install() {
        AppWidgets.install();
        Shortcuts.install();
        Actions.register("open-home-screen", request -> open());
        Events.WIPE.add(() -> screen = null);
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    static void refresh() {
        ForeignScreen home = screen;
        if (home == null) return;
        home.page("Home screen");
        for (AppWidgetProviderInfo provider : AppWidgets.unplaced()) {
            home.button(ID + "add_widget", "Add widget " + provider.label, () -> AppWidgets.place(provider, home));
        }
        for (TapTarget target : Shortcuts.tapTargets()) add(home, target);
        for (TapTarget target : AppWidgets.tapTargets()) add(home, target);
    }

    private static void open() {
        Activities.goHome();
        Actions.settle();
        if (ProcessExit.isPending()) return;
        screen = new ForeignScreen("com.android.launcher3.Launcher", false);
        refresh();
        if (!screen.buttons().isEmpty()) Activities.show(screen);
    }

    private static void add(ForeignScreen home, TapTarget target) {
        home.button(ID + target.kind(), target.label(), () -> {
            home.finish(Activity.RESULT_CANCELED, null);
            target.onTap().run();
        });
    }
}
