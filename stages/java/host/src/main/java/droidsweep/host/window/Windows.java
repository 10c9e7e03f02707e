package droidsweep.host.window;

import android.content.res.Configuration;
import android.os.IBinder;
import android.os.RemoteException;
import android.view.WindowManager.LayoutParams;
import droidsweep.host.runtime.Reflect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The window manager's state: which windows there are, their order, and which has the focus. */
public final class Windows {
    /** What the activity manager tells the window manager. */
    public interface Tokens {
        /** The activity's place from the bottom among the visible ones; -1 if it is hidden. */
        int layer(IBinder token);

        /** Whether the token is that of an activity which has not been destroyed. */
        boolean isAlive(IBinder token);

        /** The configuration that the activity was last given, or null. */
        Configuration configuration(IBinder token);

        /** The activity that may take input; null if the app is not in front. */
        IBinder front();
    }

    static final List<Window> all = new CopyOnWriteArrayList<>();
    static Tokens tokens;
    static boolean touchMode = true;
    private static Window focused;

    private Windows() {}

    /** From the bottom up. */
    public static List<Window> shown() {
        List<Window> shown = new ArrayList<>();
        for (Window window : all) {
            if (window.isShown()) shown.add(window);
        }
        if (shown.size() > 1)
            shown.sort(Comparator.comparingInt(Windows::layer).thenComparingInt(Windows::placeInLayer));
        return shown;
    }

    /** The window that takes keys, or null. */
    public static Window front() {
        IBinder activity = tokens.front();
        if (activity == null) return null;
        Window front = null;
        for (Window window : shown()) {
            boolean inFront = window.activity == null || window.activity == activity;
            if (inFront && !window.hasFlag(LayoutParams.FLAG_NOT_FOCUSABLE)) front = window;
        }
        return front;
    }

    /** The window that a touch at this point goes to, or null. */
    public static Window at(int x, int y) {
        Window found = null;
        for (Window window : shown()) {
            if (window.hasFlag(LayoutParams.FLAG_NOT_TOUCHABLE)) continue;
            boolean modal = !window.hasFlag(LayoutParams.FLAG_NOT_TOUCH_MODAL | LayoutParams.FLAG_NOT_FOCUSABLE);
            if (modal || window.frame().contains(x, y)) found = window;
        }
        return found;
    }

    /** Tells the windows what has changed about their visibility and focus. */
    public static synchronized void update() {
        for (Window window : all) {
            boolean visible = window.activity == null || tokens.layer(window.activity) >= 0;
            if (visible == window.appVisible) continue;
            window.appVisible = visible;
            try {
                window.client.dispatchAppVisibility(visible);
            } catch (RemoteException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
        Window front = front();
        if (front == focused) return;
        if (focused != null && all.contains(focused)) setFocus(focused, false);
        if (front != null) setFocus(front, true);
        focused = front;
    }

    /** The screen has changed its size. */
    public static void resize() {
        all.forEach(Frames::sendResize);
    }

    static synchronized void clear() {
        all.clear();
        focused = null;
        touchMode = true;
    }

    static Window find(IBinder client) {
        for (Window window : all) {
            if (window.client.asBinder() == client) return window;
        }
        return null;
    }

    private static void setFocus(Window window, boolean focus) {
        Reflect.callByType(window.root, "windowFocusChanged", focus, touchMode);
    }

    private static int layer(Window window) {
        return window.activity == null ? Integer.MAX_VALUE : tokens.layer(window.activity);
    }

    /** An activity's own window lies under its dialogs, and a popup lies with the window that it hangs on. */
    private static int placeInLayer(Window window) {
        Window owner = window.parent == null ? window : window.parent;
        return owner.params().type == LayoutParams.TYPE_BASE_APPLICATION ? -1 : all.indexOf(owner);
    }
}
