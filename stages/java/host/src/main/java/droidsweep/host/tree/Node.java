package droidsweep.host.tree;

import android.graphics.Rect;
import android.os.Bundle;
import android.view.View;
import android.view.accessibility.AccessibilityNodeProvider;

/** One widget of a dump: a view, a virtual node of a view's provider (a Compose element, say), or a foreign widget. */
public final class Node {
    // The bits of droidsweep.gui.tree.Flag.
    static final int CLICKABLE = 1;
    static final int LONG_CLICKABLE = 1 << 1;
    static final int CHECKABLE = 1 << 2;
    static final int CHECKED = 1 << 3;
    static final int SCROLLABLE = 1 << 4;
    static final int EDITABLE = 1 << 5;
    static final int ENABLED = 1 << 6;
    static final int FOCUSABLE = 1 << 7;
    static final int FOCUSED = 1 << 8;
    static final int SELECTED = 1 << 9;
    static final int PASSWORD = 1 << 10;
    static final int HORIZONTAL = 1 << 11;
    static final int FLOATING = 1 << 12;
    static final int FOREIGN = 1 << 13;

    public final int parent;
    /** The visible part, in screen pixels. */
    public final Rect bounds;
    /** Null for a foreign widget. */
    public final View view;

    public final int virtualId;
    CharSequence cls;
    String id;
    CharSequence text;
    CharSequence description;
    CharSequence hint;
    int inputType;
    int flags;

    Node(int parent, Rect bounds, View view, int virtualId) {
        this.parent = parent;
        this.bounds = bounds;
        this.view = view;
        this.virtualId = virtualId;
    }

    public boolean isVirtual() {
        return virtualId != AccessibilityNodeProvider.HOST_VIEW_ID;
    }

    /** Performs an accessibility action. */
    public void act(int action, Bundle arguments) {
        if (isVirtual()) view.getAccessibilityNodeProvider().performAction(virtualId, action, arguments);
        else if (view != null) view.performAccessibilityAction(action, arguments);
    }

    void set(int flag, boolean on) {
        if (on) flags |= flag;
    }
}
