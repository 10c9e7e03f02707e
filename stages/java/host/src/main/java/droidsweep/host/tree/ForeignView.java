package droidsweep.host.tree;

import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Paint;
import android.graphics.Rect;
import android.view.accessibility.AccessibilityNodeProvider;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.window.Display;
import java.util.ArrayList;
import java.util.List;

/** Lays out, draws and hit-tests a {@link ForeignScreen}: its title, then one row for each button. */
public final class ForeignView {
    private static final int MARGIN = 40;
    private static final int ROW = 96;
    private static final int FIRST_BUTTON = 2;

    private ForeignView() {}

    /** Empty if the screen has no buttons. */
    public static List<Node> dump(ForeignScreen screen) {
        List<ForeignScreen.Button> buttons = screen.buttons();
        List<Node> nodes = new ArrayList<>();
        if (buttons.isEmpty()) return nodes;
        Rect panel = Display.bounds();
        int row = Math.min(ROW, panel.height() / (buttons.size() + 1));
        if (screen.isTranslucent()) panel.inset(MARGIN, (panel.height() - row * (buttons.size() + 1)) / 2);
        Node root = node(-1, panel, "android.widget.FrameLayout", null, null);
        root.set(Node.FOREIGN, true);
        root.set(Node.FLOATING, screen.isTranslucent());
        nodes.add(root);
        nodes.add(node(0, row(panel, row, 0), "android.widget.TextView", "android:id/title", screen.title()));
        for (ForeignScreen.Button button : buttons) {
            Node node =
                    node(0, row(panel, row, nodes.size() - 1), "android.widget.Button", button.id(), button.label());
            node.set(Node.CLICKABLE | Node.FOCUSABLE, true);
            nodes.add(node);
        }
        return nodes;
    }

    public static void tap(ForeignScreen screen, int x, int y) {
        List<Node> nodes = dump(screen);
        for (int i = FIRST_BUTTON; i < nodes.size(); i++) {
            if (!nodes.get(i).bounds.contains(x, y)) continue;
            screen.buttons().get(i - FIRST_BUTTON).press().run();
            return;
        }
    }

    public static void draw(ForeignScreen screen, Canvas canvas) {
        Paint paint = new Paint(Paint.ANTI_ALIAS_FLAG);
        paint.setTextSize(28);
        canvas.drawARGB(128, 0, 0, 0);
        for (Node node : dump(screen)) {
            paint.setColor(
                    node.parent < 0 ? Color.WHITE : (node.flags & Node.CLICKABLE) != 0 ? 0xff1a73e8 : Color.BLACK);
            if (node.parent < 0) canvas.drawRect(node.bounds, paint);
            else canvas.drawText(node.text.toString(), node.bounds.left + MARGIN, node.bounds.centerY() + 10, paint);
        }
    }

    private static Rect row(Rect panel, int height, int place) {
        return new Rect(panel.left, panel.top + place * height, panel.right, panel.top + (place + 1) * height);
    }

    private static Node node(int parent, Rect bounds, String cls, String id, String text) {
        Node node = new Node(parent, bounds, null, AccessibilityNodeProvider.HOST_VIEW_ID);
        node.cls = cls;
        node.id = id;
        node.text = text;
        node.set(Node.ENABLED, true);
        return node;
    }
}
