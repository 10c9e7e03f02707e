package droidsweep.host.tree;

import android.graphics.Rect;
import android.os.Bundle;
import android.text.InputType;
import android.view.View;
import android.view.ViewGroup;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeInfo.AccessibilityAction;
import android.view.accessibility.AccessibilityNodeProvider;
import java.util.List;

/** Adds the nodes of a view that draws its own widgets. This is the one way into Compose that survives shrinking. */
final class VirtualDump {
    private static final String TEST_TAG = "androidx.compose.ui.semantics.testTag";
    private static final int MAX_DEPTH = 100;

    private final ViewDump dump;
    private final View host;
    private final AccessibilityNodeProvider provider;

    private VirtualDump(ViewDump dump, View host, AccessibilityNodeProvider provider) {
        this.dump = dump;
        this.host = host;
        this.provider = provider;
    }

    /** Returns false if the provider has no virtual children, so that the view's own should be added. */
    static boolean addChildren(ViewDump dump, View host, AccessibilityNodeProvider provider, int position) {
        try {
            AccessibilityNodeInfo root = provider.createAccessibilityNodeInfo(AccessibilityNodeProvider.HOST_VIEW_ID);
            if (root == null || root.getChildCount() == 0) return false;
            // The view's own answer depends, in Compose, on where the last touch was.
            dump.nodes.get(position).flags &= ~(Node.SCROLLABLE | Node.HORIZONTAL);
            dump.nodes.get(position).set(Node.SCROLLABLE, root.isScrollable());
            new VirtualDump(dump, host, provider).addChildren(root, position, 0);
        } catch (RuntimeException onlyUnderAccessibility) {
            // A user without a screen reader never meets this, so it is no crash.
        }
        return dump.nodes.size() > position + 1;
    }

    private void addChildren(AccessibilityNodeInfo info, int position, int depth) {
        for (int i = 0; i < info.getChildCount() && depth < MAX_DEPTH && !dump.isFull(); i++) {
            long child = info.getChildId(i);
            int virtualId = AccessibilityNodeInfo.getVirtualDescendantId(child);
            if (virtualId != AccessibilityNodeProvider.HOST_VIEW_ID) add(virtualId, position, depth);
            else addView(find(host, AccessibilityNodeInfo.getAccessibilityViewId(child)), position);
        }
    }

    private void add(int virtualId, int parent, int depth) {
        AccessibilityNodeInfo info = provider.createAccessibilityNodeInfo(virtualId);
        if (info == null) return;
        Rect bounds = new Rect();
        info.getBoundsInScreen(bounds);
        if (bounds.isEmpty() || !bounds.intersect(dump.nodes.get(0).bounds)) return;
        int position = dump.nodes.size();
        dump.nodes.add(describe(info, new Node(parent, bounds, host, virtualId)));
        addChildren(info, position, depth + 1);
    }

    private void addView(View view, int parent) {
        if (view == null || view == host) return;
        View container = (View) view.getParent();
        int[] corner = container.getLocationOnScreen();
        dump.add(
                view,
                parent,
                corner[0] - container.getScrollX(),
                corner[1] - container.getScrollY(),
                dump.nodes.get(parent).bounds);
    }

    private Node describe(AccessibilityNodeInfo info, Node node) {
        List<AccessibilityAction> actions = info.getActionList();
        boolean editable = info.isEditable() || actions.contains(AccessibilityAction.ACTION_SET_TEXT);
        node.cls = info.getClassName();
        node.id = info.getViewIdResourceName() != null ? info.getViewIdResourceName() : testTag(info, node.virtualId);
        node.text = info.isShowingHintText() ? null : info.getText();
        node.description = info.getContentDescription();
        node.hint = info.getHintText();
        node.inputType = editable && info.getInputType() == 0 ? InputType.TYPE_CLASS_TEXT : info.getInputType();
        node.set(Node.CLICKABLE, info.isClickable());
        node.set(Node.LONG_CLICKABLE, info.isLongClickable());
        node.set(Node.CHECKABLE, info.isCheckable());
        node.set(Node.CHECKED, info.isChecked());
        node.set(Node.SCROLLABLE, info.isScrollable());
        node.set(
                Node.HORIZONTAL,
                actions.contains(AccessibilityAction.ACTION_SCROLL_LEFT)
                        || actions.contains(AccessibilityAction.ACTION_SCROLL_RIGHT));
        node.set(Node.EDITABLE, editable);
        node.set(Node.ENABLED, info.isEnabled());
        node.set(Node.FOCUSABLE, info.isFocusable());
        node.set(Node.FOCUSED, info.isFocused());
        node.set(Node.SELECTED, info.isSelected());
        node.set(Node.PASSWORD, info.isPassword());
        return node;
    }

    private String testTag(AccessibilityNodeInfo info, int virtualId) {
        if (!info.getAvailableExtraData().contains(TEST_TAG)) return null;
        provider.addExtraDataToAccessibilityNodeInfo(virtualId, info, TEST_TAG, new Bundle());
        CharSequence tag = info.getExtras().getCharSequence(TEST_TAG);
        return tag == null ? null : tag.toString();
    }

    private static View find(View view, int accessibilityId) {
        if (view.getAccessibilityViewId() == accessibilityId) return view;
        if (view instanceof ViewGroup group) {
            for (int i = 0; i < group.getChildCount(); i++) {
                View found = find(group.getChildAt(i), accessibilityId);
                if (found != null) return found;
            }
        }
        return null;
    }
}
