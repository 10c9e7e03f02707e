package droidsweep.host.window;

import android.graphics.Rect;
import android.os.IBinder;
import android.view.IWindow;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.WindowManager.LayoutParams;
import droidsweep.host.runtime.Reflect;
import java.lang.ref.WeakReference;

/** One of the app's windows, as the window manager knows it. */
public final class Window {
    final IWindow client;
    final ViewRootImpl root;
    /** The window that a popup hangs on; else null. */
    final Window parent;
    /** The token of the activity that it belongs to; null for a toast or an overlay. */
    final IBinder activity;

    boolean appVisible = true;

    Window(IWindow client, Window parent, IBinder activity) {
        this.client = client;
        this.root = Reflect.<WeakReference<ViewRootImpl>>get(client, "mViewAncestor")
                .get();
        this.parent = parent;
        this.activity = activity;
    }

    public ViewRootImpl root() {
        return root;
    }

    public View view() {
        return root.getView();
    }

    public LayoutParams params() {
        return root.mWindowAttributes;
    }

    /** In screen pixels. */
    public Rect frame() {
        return Reflect.get(root, "mWinFrame");
    }

    public boolean hasFlag(int flag) {
        return (params().flags & flag) != 0;
    }

    /** A dialog, menu or popup. */
    public boolean isFloating() {
        return params().type != LayoutParams.TYPE_BASE_APPLICATION
                || params().width != LayoutParams.MATCH_PARENT
                || params().height != LayoutParams.MATCH_PARENT;
    }

    boolean isShown() {
        View view = view();
        return appVisible
                && view != null
                && view.isAttachedToWindow()
                && view.getVisibility() == View.VISIBLE
                && (parent == null || parent.isShown());
    }
}
