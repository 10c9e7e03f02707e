package droidsweep.host.web;

import android.text.Editable;
import android.text.InputType;
import android.text.Selection;
import android.text.SpannableStringBuilder;
import android.view.KeyEvent;
import android.view.View;
import android.view.inputmethod.BaseInputConnection;
import android.view.inputmethod.EditorInfo;
import android.view.inputmethod.InputConnection;

/** The field of a page that has the focus. Each change that the keyboard makes is sent to the page. */
final class Field {
    static final int NONE = -1;

    int row = NONE;

    private final View view;
    private final Tab tab;
    private final Editable text = new SpannableStringBuilder();
    private String sent = "";

    Field(View view, Tab tab) {
        this.view = view;
        this.tab = tab;
    }

    InputConnection connect(Page.Row shown, EditorInfo info) {
        text.replace(0, text.length(), sent = shown.text());
        Selection.setSelection(text, text.length());
        boolean hasLines = (shown.inputType() & InputType.TYPE_TEXT_FLAG_MULTI_LINE) != 0;
        info.inputType = shown.inputType();
        info.imeOptions = hasLines ? EditorInfo.IME_ACTION_NONE : EditorInfo.IME_ACTION_GO;
        return new BaseInputConnection(view, true) {
            @Override
            public Editable getEditable() {
                return text;
            }

            @Override
            public boolean endBatchEdit() {
                send();
                return false;
            }

            @Override
            public boolean performEditorAction(int action) {
                return press(KeyEvent.KEYCODE_ENTER);
            }
        };
    }

    /** Whether the key was used. */
    boolean press(int key) {
        int target = row;
        if (target == NONE || key != KeyEvent.KEYCODE_ENTER && key != KeyEvent.KEYCODE_DEL) return false;
        if (key == KeyEvent.KEYCODE_ENTER) {
            tab.act(page -> page.pressEnter(target));
        } else if (text.length() > 0) {
            text.delete(Character.offsetByCodePoints(text, text.length(), -1), text.length());
            send();
        }
        return true;
    }

    private void send() {
        int target = row;
        String typed = text.toString();
        if (!typed.equals(sent)) tab.act(page -> page.setText(target, typed));
        sent = typed;
    }
}
