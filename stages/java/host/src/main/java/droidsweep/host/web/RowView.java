package droidsweep.host.web;

import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Paint;
import android.graphics.Rect;
import android.os.Bundle;
import android.text.InputType;
import android.text.StaticLayout;
import android.text.TextPaint;
import android.view.MotionEvent;
import android.view.View;
import android.view.ViewConfiguration;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeProvider;
import android.view.inputmethod.EditorInfo;
import android.view.inputmethod.InputConnection;
import droidsweep.host.web.Page.Kind;
import droidsweep.host.web.Page.Row;
import java.util.ArrayList;
import java.util.List;

/** Lays out, draws, describes and hit-tests a page. The engine has no layout, so the rows stand one below another. */
final class RowView extends AccessibilityNodeProvider {
    private static final int TEXT_DP = 16;
    private static final int PADDING_DP = 8;
    private static final int TARGET_DP = 48;
    private static final int LINK_COLOR = 0xff1a73e8;

    private record Box(Row row, int top, int bottom, StaticLayout text) {}

    final Field field;

    private final View view;
    private final Tab tab;
    private final TextPaint paint = new TextPaint(Paint.ANTI_ALIAS_FLAG);
    private final List<Box> boxes = new ArrayList<>();
    private List<Row> rows = List.of();
    private int laidOutAt = -1;
    private int scrolled;
    private float downY;
    private int downScrolled;
    private boolean dragged;

    RowView(View view, Tab tab) {
        this.view = view;
        this.tab = tab;
        field = new Field(view, tab);
    }

    /** No rows mean a new page. */
    void show(List<Row> shown) {
        if (shown.equals(rows)) return;
        if (shown.isEmpty()) {
            field.row = Field.NONE;
            scrolled = 0;
        }
        rows = shown;
        laidOutAt = -1;
        view.requestLayout();
        view.invalidate();
    }

    int heightAt(int width) {
        if (width != laidOutAt) layOut(width);
        return boxes.isEmpty() ? 0 : boxes.get(boxes.size() - 1).bottom;
    }

    void draw(Canvas canvas) {
        int padding = pixels(PADDING_DP);
        for (Box box : visible()) {
            Kind kind = box.row.kind();
            canvas.save();
            canvas.translate(padding, box.top - scrolled);
            paint.setColor(0xffeeeeee);
            if (kind == Kind.FIELD || kind == Kind.BUTTON) {
                canvas.drawRect(0, padding / 2f, box.text.getWidth(), box.bottom - box.top - padding / 2f, paint);
            }
            boolean isHint = kind == Kind.FIELD && box.row.text().isEmpty();
            paint.setColor(isHint ? Color.GRAY : kind == Kind.TEXT || kind == Kind.FIELD ? Color.BLACK : LINK_COLOR);
            canvas.translate(0, (box.bottom - box.top - box.text.getHeight()) / 2f);
            box.text.draw(canvas);
            canvas.restore();
        }
    }

    boolean touch(MotionEvent event) {
        if (event.getActionMasked() == MotionEvent.ACTION_DOWN) {
            downY = event.getY();
            downScrolled = scrolled;
            dragged = false;
            view.requestFocus();
        } else if (event.getActionMasked() == MotionEvent.ACTION_MOVE) {
            int moved = Math.round(downY - event.getY());
            dragged |=
                    Math.abs(moved) > ViewConfiguration.get(view.getContext()).getScaledTouchSlop();
            if (dragged) scrolled = Math.max(0, Math.min(downScrolled + moved, overflow()));
            view.invalidate();
        } else if (event.getActionMasked() == MotionEvent.ACTION_UP && !dragged) {
            float y = event.getY() + scrolled;
            visible().stream().filter(box -> box.top <= y && y < box.bottom).forEach(box -> tap(box.row));
        }
        return true;
    }

    /** Null unless a field has the focus. */
    InputConnection connect(EditorInfo info) {
        return rows.stream()
                .filter(row -> row.id() == field.row)
                .findFirst()
                .map(row -> field.connect(row, info))
                .orElse(null);
    }

    @Override
    @SuppressWarnings("deprecation") // the constructor came after API 28
    public AccessibilityNodeInfo createAccessibilityNodeInfo(int id) {
        AccessibilityNodeInfo info = AccessibilityNodeInfo.obtain(view, id);
        for (Box box : visible()) {
            if (id == HOST_VIEW_ID) info.addChild(view, box.row.id());
            else if (id == box.row.id()) describe(box, info);
        }
        info.setScrollable(id == HOST_VIEW_ID && overflow() > 0);
        return info;
    }

    @Override
    public boolean performAction(int id, int action, Bundle arguments) {
        if (action == AccessibilityNodeInfo.ACTION_CLICK) {
            tab.act(page -> page.tap(id));
        } else if (action == AccessibilityNodeInfo.ACTION_SET_TEXT) {
            CharSequence text = arguments.getCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE);
            tab.act(page -> page.setText(id, String.valueOf(text)));
        } else {
            return false;
        }
        return true;
    }

    private void tap(Row row) {
        field.row = row.kind() == Kind.FIELD && row.enabled() ? row.id() : Field.NONE;
        tab.act(page -> page.tap(row.id()));
    }

    /** With the class names that Chromium gives. */
    private void describe(Box box, AccessibilityNodeInfo info) {
        Row row = box.row;
        info.setClassName(
                switch (row.kind()) {
                    case TEXT -> "android.widget.TextView";
                    case CLICKABLE -> "android.view.View";
                    case BUTTON -> "android.widget.Button";
                    case FIELD -> "android.widget.EditText";
                    case CHECK_BOX -> "android.widget.CheckBox";
                    case RADIO_BUTTON -> "android.widget.RadioButton";
                });
        info.setViewIdResourceName(row.htmlId());
        info.setText(shownText(row));
        if (row.kind() == Kind.FIELD) info.setHintText(row.label());
        else info.setContentDescription(row.label());
        info.setInputType(row.inputType());
        info.setPassword(isPassword(row));
        info.setEditable(row.kind() == Kind.FIELD);
        info.setClickable(row.kind() != Kind.TEXT);
        info.setFocusable(row.kind() != Kind.TEXT);
        info.setFocused(row.id() == field.row);
        info.setCheckable(isCheckable(row));
        info.setChecked(row.checked());
        info.setEnabled(row.enabled());
        Rect bounds = new Rect(0, box.top - scrolled, view.getWidth(), box.bottom - scrolled);
        if (!bounds.intersect(window())) bounds.setEmpty();
        int[] corner = view.getLocationOnScreen();
        bounds.offset(corner[0], corner[1]);
        info.setBoundsInScreen(bounds);
    }

    /** The part of the view that its parents do not hide. */
    private Rect window() {
        Rect window = new Rect();
        return view.getLocalVisibleRect(window) ? window : new Rect();
    }

    private List<Box> visible() {
        scrolled = Math.min(scrolled, overflow());
        Rect window = window();
        return boxes.stream()
                .filter(box -> box.bottom - scrolled > window.top && box.top - scrolled < window.bottom)
                .toList();
    }

    private int overflow() {
        return Math.max(0, heightAt(view.getWidth()) - view.getHeight());
    }

    private void layOut(int width) {
        laidOutAt = width;
        boxes.clear();
        paint.setTextSize(pixels(TEXT_DP));
        int padding = pixels(PADDING_DP);
        int top = 0;
        for (Row row : rows) {
            String mark = !isCheckable(row) ? "" : row.checked() ? "[x] " : "[ ] ";
            String words = mark + (row.text().isEmpty() ? row.label() : shownText(row));
            StaticLayout text = StaticLayout.Builder.obtain(
                            words, 0, words.length(), paint, Math.max(width - 2 * padding, pixels(TARGET_DP)))
                    .build();
            int height = Math.max(text.getHeight() + padding, row.kind() == Kind.TEXT ? 0 : pixels(TARGET_DP));
            boxes.add(new Box(row, top, top += height, text));
        }
    }

    private int pixels(int dp) {
        return Math.round(dp * view.getResources().getDisplayMetrics().density);
    }

    private static String shownText(Row row) {
        return isPassword(row) ? "\u2022".repeat(row.text().length()) : row.text();
    }

    private static boolean isPassword(Row row) {
        return (row.inputType() & InputType.TYPE_MASK_VARIATION) == InputType.TYPE_TEXT_VARIATION_WEB_PASSWORD;
    }

    private static boolean isCheckable(Row row) {
        return row.kind() == Kind.CHECK_BOX || row.kind() == Kind.RADIO_BUTTON;
    }
}
