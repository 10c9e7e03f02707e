package droidsweep.host.actions;

import android.graphics.Rect;
import android.os.Bundle;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import android.widget.AbsListView;
import android.widget.AdapterView;
import android.widget.NumberPicker;
import android.widget.Spinner;
import android.widget.TextView;
import droidsweep.host.input.Finger;
import droidsweep.host.input.Keyboard;
import droidsweep.host.input.Keys;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.threads.MainLoop;
import droidsweep.host.tree.Node;
import droidsweep.host.tree.ViewDump;
import droidsweep.host.window.Window;
import droidsweep.host.window.Windows;
import java.util.List;

/** Touch and typing. The approximate forms call the handler that the input would reach (AppDoctor, section 5). */
public final class WidgetActions {
    private static final int SCROLL_MS = 200;
    private static final int PICKER_TURN_MS = 400;
    private static final int MAX_PICKER_TURNS = 100;

    private WidgetActions() {}

    public static void install() {
        Keyboard.install();
        Actions.register("tap", request -> tap(request.target().bounds, "single"));
        Actions.register("double-tap", request -> tap(request.target().bounds, "double"));
        Actions.register("long-tap", request -> tap(request.target().bounds, "long"));
        Actions.register("tap-point", request -> tap(request.number("x"), request.number("y"), request.text("style")));
        Actions.register(
                "swipe",
                request -> Finger.swipe(
                        request.number("x1"),
                        request.number("y1"),
                        request.number("x2"),
                        request.number("y2"),
                        request.number("duration_ms"),
                        true));
        Actions.register("scroll", request -> scroll(request.target().bounds, request.text("direction")));
        Actions.register("set-text", request -> retype(request.target(), request.text("text")));
        Actions.register("type-text", request -> Keyboard.type(request.text("text")));
        Actions.register("erase-text", request -> Keyboard.erase(request.number("count")));
        Actions.register("press-key", request -> Keys.press(request.text("key")));
        Actions.register("hide-keyboard", request -> Keyboard.hide());
        Actions.register("set-number", request -> turn(request.target().bounds, request.number("steps")));
        Actions.register("select-item", WidgetActions::pickRow);
        Actions.register("move-seek-bar", request -> slide(request.target(), request.number("percent")));
        Actions.registerApproximate("long-tap", request -> callLongClick(request.target()));
        Actions.registerApproximate("set-text", request -> callSetText(request.target(), request.text("text")));
        Actions.registerApproximate("set-number", request -> callSetValue(request.target(), request.number("steps")));
        Actions.registerApproximate("select-item", WidgetActions::callItemClick);
    }

    private static void tap(Rect bounds, String style) {
        tap(bounds.centerX(), bounds.centerY(), style);
    }

    private static void tap(int x, int y, String style) {
        switch (style) {
            case "double" -> Finger.doubleTap(x, y);
            case "long" -> Finger.longTap(x, y);
            default -> Finger.tap(x, y);
        }
    }

    /** The finger moves against the direction that it reveals. */
    private static void scroll(Rect area, String direction) {
        int dx = direction.equals("right") ? 1 : direction.equals("left") ? -1 : 0;
        int dy = direction.equals("down") ? 1 : direction.equals("up") ? -1 : 0;
        int reachX = dx * area.width() * 2 / 5;
        int reachY = dy * area.height() * 2 / 5;
        Finger.swipe(
                area.centerX() + reachX,
                area.centerY() + reachY,
                area.centerX() - reachX,
                area.centerY() - reachY,
                SCROLL_MS,
                false);
    }

    private static void retype(Node field, String text) {
        tap(field.bounds, "single");
        Actions.finishFrames();
        if (hasFocus(field)) Keyboard.replaceAll(text);
    }

    private static boolean hasFocus(Node field) {
        View focused = Keyboard.focused();
        if (focused == null || field.view == null) return false;
        if (!field.isVirtual()) return focused == field.view;
        AccessibilityNodeInfo info =
                field.view.getAccessibilityNodeProvider().createAccessibilityNodeInfo(field.virtualId);
        return field.view.hasFocus() && (focused != field.view || info != null && info.isFocused());
    }

    /** A tap below the middle row of a picker turns it up by one. */
    private static void turn(Rect picker, int steps) {
        int y = steps > 0 ? picker.bottom - picker.height() / 8 : picker.top + picker.height() / 8;
        for (int i = 0; i < Math.min(Math.abs(steps), MAX_PICKER_TURNS); i++) {
            Finger.tap(picker.centerX(), y);
            MainLoop.pass(PICKER_TURN_MS);
        }
    }

    private static void slide(Node bar, int percent) {
        Rect track = new Rect(bar.bounds);
        if (bar.view != null && !bar.isVirtual())
            track.inset(bar.view.getPaddingLeft(), 0, bar.view.getPaddingRight(), 0);
        int to = track.left + (track.width() - 1) * Math.min(Math.max(percent, 0), 100) / 100;
        Finger.swipe(
                percent < 50 ? track.right - 1 : track.left, track.centerY(), to, track.centerY(), SCROLL_MS, false);
    }

    private static void pickRow(Request request) {
        Node target = request.target();
        AdapterView<?> list = target.view instanceof AdapterView<?> adapted && !target.isVirtual() ? adapted : null;
        if (list == null) {
            Node row = shownRow(request);
            if (row != null) tap(row.bounds, "single");
            return;
        }
        if (list.getCount() == 0) return;
        int index = Math.floorMod(request.number("index"), list.getCount());
        if (list instanceof Spinner) list = openChoices(target);
        if (list == null) return;
        if (index <= list.getFirstVisiblePosition() || index >= list.getLastVisiblePosition()) {
            list.setSelection(index); // Stands for the scrolling that brings the row into view.
            Actions.finishFrames();
        }
        View row = list.getChildAt(index - list.getFirstVisiblePosition());
        for (Node node : frontNodes()) {
            if (node.view == row && !node.isVirtual()) tap(node.bounds, "single");
        }
    }

    private static AdapterView<?> openChoices(Node spinner) {
        Window before = Windows.front();
        tap(spinner.bounds, "single");
        Actions.settle();
        if (Windows.front() == before) return null;
        return frontNodes().stream()
                .filter(node -> node.view instanceof AbsListView)
                .map(node -> (AdapterView<?>) node.view)
                .findFirst()
                .orElse(null);
    }

    private static List<Node> frontNodes() {
        return Windows.front() == null ? List.of() : ViewDump.of(Windows.front());
    }

    /** A list that has no framework adapter offers only the rows that it shows. */
    private static Node shownRow(Request request) {
        List<Node> rows = request.tree().stream()
                .filter(node -> node.parent == request.position())
                .toList();
        return rows.isEmpty() ? null : rows.get(Math.floorMod(request.number("index"), rows.size()));
    }

    private static void callLongClick(Node node) {
        if (node.view == null || node.isVirtual()) {
            node.act(AccessibilityNodeInfo.ACTION_LONG_CLICK, null);
        } else if (!node.view.isLongClickable() && node.view.getParent() instanceof AbsListView list) {
            int position = list.getPositionForView(node.view);
            Reflect.call(list, "performLongPress", node.view, position, list.getItemIdAtPosition(position));
        } else {
            node.view.performLongClick();
        }
    }

    private static void callSetText(Node node, String text) {
        if (!node.isVirtual() && node.view instanceof TextView field) {
            field.setText(text);
            return;
        }
        Bundle arguments = new Bundle();
        arguments.putCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, text);
        node.act(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments);
    }

    private static void callSetValue(Node node, int steps) {
        if (node.view instanceof NumberPicker picker) {
            Reflect.call(picker, "setValueInternal", picker.getValue() + steps, true);
        }
    }

    private static void callItemClick(Request request) {
        if (request.target().isVirtual() || !(request.target().view instanceof AdapterView<?> list)) {
            Node row = shownRow(request);
            if (row != null) row.act(AccessibilityNodeInfo.ACTION_CLICK, null);
        } else if (list.getCount() > 0) {
            int index = Math.floorMod(request.number("index"), list.getCount());
            list.setSelection(index);
            if (list instanceof Spinner) return;
            Actions.finishFrames();
            View row = list.getChildAt(index - list.getFirstVisiblePosition());
            if (row != null) list.performItemClick(row, index, list.getItemIdAtPosition(index));
        }
    }
}
