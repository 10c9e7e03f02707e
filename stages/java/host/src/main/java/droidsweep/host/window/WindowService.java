package droidsweep.host.window;

import android.graphics.Rect;
import android.os.Binder;
import android.os.IBinder;
import android.view.IWindow;
import android.view.WindowManager.LayoutParams;
import android.view.WindowManagerGlobal;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.threads.Scheduler;

/** The window manager behind IWindowManager and IWindowSession. */
public final class WindowService {
    private static final int IN_TOUCH_MODE = 1;
    private static final int APP_VISIBLE = 2;

    private WindowService() {}

    public static void install(Windows.Tokens tokens) {
        Windows.tokens = tokens;
        Display.install();
        Painter.install();
        Binders.Service session = new Binders.Service("android.view.IWindowSession")
                .on("addToDisplay addToDisplayAsUser", WindowService::add)
                .on("relayout relayoutLegacy", WindowService::relayout)
                .run("relayoutAsync", call -> Windows.update())
                .run("remove", call -> remove(call.arg(0) instanceof IWindow window ? window.asBinder() : call.arg(0)))
                .run("getDisplayFrame", call -> call.first(Rect.class).set(Display.bounds()))
                .on("getInTouchMode", call -> Windows.touchMode)
                .run("setInTouchMode", call -> Windows.touchMode = call.arg(0))
                .on("performDrag", call -> new Binder());
        Binders.service("window", "android.view.IWindowManager")
                .on("openSession", call -> session.proxy())
                .on("isInTouchMode", call -> Windows.touchMode)
                .run("setInTouchMode", call -> Windows.touchMode = call.arg(0))
                .on("getDefaultDisplayRotation watchRotation", call -> Display.rotation())
                // As on a phone that is set up for tests: animators jump to their ends.
                .on("getCurrentAnimatorScale getAnimationScale", call -> 0f)
                .on("hasNavigationBar", call -> true);
        Events.PROCESS_END.add(Windows::clear);
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static int add(Call call) {
        LayoutParams params = call.first(LayoutParams.class);
        Window parent = null;
        IBinder activity = null;
        if (params.type <= LayoutParams.LAST_APPLICATION_WINDOW) {
            if (!Windows.tokens.isAlive(params.token)) return WindowManagerGlobal.ADD_BAD_APP_TOKEN;
            activity = params.token;
        } else if (params.type <= LayoutParams.LAST_SUB_WINDOW) {
            parent = Windows.find(params.token);
            if (parent == null || parent.parent != null) return WindowManagerGlobal.ADD_BAD_SUBWINDOW_TOKEN;
            activity = parent.activity;
        } else if (params.type != LayoutParams.TYPE_TOAST && !mayDrawOverlays()) {
            return WindowManagerGlobal.ADD_PERMISSION_DENIED;
        }
        Window window = new Window(call.arg(0), parent, activity);
        window.appVisible = activity == null || Windows.tokens.layer(activity) >= 0;
        Windows.all.add(window);
        if (Scheduler.onMainThread()) Painter.hurry();
        Frames.answerAdd(window, call);
        return (Windows.touchMode ? IN_TOUCH_MODE : 0) | (window.appVisible ? APP_VISIBLE : 0);
    }

    private static boolean mayDrawOverlays() {
        return InstalledApp.manifest().requestedPermissions.contains("android.permission.SYSTEM_ALERT_WINDOW");
    }

    private static int relayout(Call call) {
        Window window = Windows.find(call.<IWindow>arg(0).asBinder());
        if (window != null) Frames.answerRelayout(window, call);
        Windows.update();
        // Later levels gave this bit another meaning.
        return Framework.API < 33 && Windows.touchMode ? IN_TOUCH_MODE : 0;
    }

    private static void remove(IBinder client) {
        Window window = Windows.find(client);
        if (window == null) return;
        Windows.all.removeIf(other -> other == window || other.parent == window);
        Windows.update();
    }
}
