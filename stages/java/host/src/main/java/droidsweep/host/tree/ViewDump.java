package droidsweep.host.tree;

import android.content.res.Resources;
import android.graphics.Rect;
import android.graphics.RectF;
import android.text.InputType;
import android.text.method.PasswordTransformationMethod;
import android.view.View;
import android.view.ViewGroup;
import android.view.accessibility.AccessibilityNodeProvider;
import android.widget.AbsListView;
import android.widget.AbsSpinner;
import android.widget.AdapterView;
import android.widget.Checkable;
import android.widget.EditText;
import android.widget.Spinner;
import android.widget.TextView;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.window.Display;
import droidsweep.host.window.Window;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What uiautomator would show of a window. Views are read directly, which is several times cheaper than asking for
 * their accessibility nodes, and runs none of the app's delegates.
 */
public final class ViewDump {
    private static final int MAX_NODES = 5_000;
    private static final Method HAS_IDENTITY_MATRIX = Reflect.method(View.class, "hasIdentityMatrix", 0);
    private static final Map<Integer, String> idNames = new HashMap<>();

    final List<Node> nodes = new ArrayList<>();
    private final RectF scratch = new RectF();

    private ViewDump() {}

    /** In pre-order; empty if the window shows nothing. */
    public static List<Node> of(Window window) {
        ViewDump dump = new ViewDump();
        dump.add(window.view(), -1, window.frame().left, window.frame().top, Display.bounds());
        if (!dump.nodes.isEmpty()) dump.nodes.get(0).set(Node.FLOATING, window.isFloating());
        return dump.nodes;
    }

    /** (x, y) is where the origin of the parent's content lies on the screen. */
    void add(View view, int parent, int x, int y, Rect clip) {
        if (view.getVisibility() != View.VISIBLE || view.getAlpha() == 0 && parent >= 0 || isFull()) return;
        scratch.set(0, 0, view.getWidth(), view.getHeight());
        if (!Reflect.<Boolean>invoke(HAS_IDENTITY_MATRIX, view))
            view.getMatrix().mapRect(scratch);
        scratch.offset(x + view.getLeft(), y + view.getTop());
        Rect bounds = new Rect();
        scratch.round(bounds);
        int left = bounds.left - view.getScrollX();
        int top = bounds.top - view.getScrollY();
        if (bounds.isEmpty() || !bounds.intersect(clip)) return;

        int position = nodes.size();
        nodes.add(describe(view, parent, bounds));
        AccessibilityNodeProvider provider = view.getAccessibilityNodeProvider();
        if (provider != null && VirtualDump.addChildren(this, view, provider, position)) return;
        if (view instanceof ViewGroup group) {
            for (int i = 0; i < group.getChildCount(); i++) add(group.getChildAt(i), position, left, top, bounds);
        }
    }

    boolean isFull() {
        return nodes.size() >= MAX_NODES;
    }

    private static Node describe(View view, int parent, Rect bounds) {
        Node node = new Node(parent, bounds, view, AccessibilityNodeProvider.HOST_VIEW_ID);
        node.cls = className(view);
        node.id = idName(view);
        node.description = view.getContentDescription();
        // A tap on a list goes to a row.
        boolean list = view instanceof AdapterView && !(view instanceof Spinner);
        node.set(Node.CLICKABLE, view.isClickable() && !list);
        node.set(Node.LONG_CLICKABLE, view.isLongClickable() && !list);
        node.set(Node.ENABLED, view.isEnabled());
        node.set(Node.FOCUSABLE, view.isFocusable());
        node.set(Node.FOCUSED, view.isFocused());
        node.set(Node.SELECTED, view.isSelected());
        if (view.getParent() instanceof AdapterView<?> owner && !(owner instanceof Spinner)) describeRow(node, owner);
        if (view instanceof Checkable checkable) describeCheck(node, checkable);
        if (view instanceof TextView text) {
            describeText(node, text);
        } else if (view instanceof ViewGroup) {
            boolean vertical = view.canScrollVertically(1) || view.canScrollVertically(-1);
            boolean horizontal = !vertical && (view.canScrollHorizontally(1) || view.canScrollHorizontally(-1));
            node.set(Node.SCROLLABLE, (vertical || horizontal) && !(view instanceof AbsSpinner && !list));
            node.set(Node.HORIZONTAL, horizontal);
        }
        return node;
    }

    /** These library containers leave their class name to a delegate. */
    private static CharSequence className(View view) {
        if (view instanceof ViewGroup) {
            for (Class<?> type = view.getClass(); type != ViewGroup.class; type = type.getSuperclass()) {
                String name = type.getName();
                if (!name.startsWith("androidx.") && !name.startsWith("android.support.")) continue;
                if (name.endsWith(".NestedScrollView")) return "android.widget.ScrollView";
                if (name.endsWith(".RecyclerView") || name.endsWith(".DrawerLayout") || name.endsWith(".ViewPager"))
                    return name;
            }
        }
        return view.getAccessibilityClassName();
    }

    private static void describeRow(Node node, AdapterView<?> list) {
        int position = list.getPositionForView(node.view);
        if (list instanceof AbsListView rows
                && (position < 0
                        || position >= rows.getAdapter().getCount()
                        || !rows.getAdapter().isEnabled(position))) {
            return;
        }
        node.set(Node.CLICKABLE, true);
        node.set(Node.LONG_CLICKABLE, list.isLongClickable());
    }

    /** Material's buttons and cards implement Checkable, and say only in their node whether they mean it. */
    private static void describeCheck(Node node, Checkable checkable) {
        node.set(Node.CHECKED, checkable.isChecked());
        String cls = String.valueOf(node.cls);
        node.set(
                Node.CHECKABLE,
                checkable.isChecked()
                        || !cls.equals("android.widget.Button")
                                && !cls.endsWith("Layout")
                                && !cls.endsWith("CardView")
                                && !cls.endsWith("ImageButton")
                                && !cls.endsWith(".View"));
    }

    private static void describeText(Node node, TextView view) {
        boolean password = view.getTransformationMethod() instanceof PasswordTransformationMethod;
        node.text = password ? "\u2022".repeat(view.length()) : view.getText();
        node.hint = view.getHint();
        node.inputType = view.getInputType();
        node.set(Node.PASSWORD, password);
        node.set(
                Node.EDITABLE,
                view instanceof EditText
                        || node.inputType != InputType.TYPE_NULL
                                && view.onCheckIsTextEditor()
                                && view.getEditableText() != null);
    }

    private static String idName(View view) {
        int id = view.getId();
        // A generated id has no package byte.
        if (id >>> 24 == 0 || id == View.NO_ID) return null;
        return idNames.computeIfAbsent(id, key -> {
            try {
                return view.getResources().getResourceName(id);
            } catch (Resources.NotFoundException unnamed) {
                return "";
            }
        });
    }
}
