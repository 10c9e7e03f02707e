package droidsweep.host.input;

import android.text.InputType;
import android.view.KeyEvent;
import android.view.View;
import android.view.inputmethod.EditorInfo;
import android.view.inputmethod.InputConnection;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.threads.MainLoop;
import droidsweep.host.window.Window;
import droidsweep.host.window.Windows;

/** The soft keyboard. It types through the focused editor's InputConnection, and covers no part of the screen. */
public final class Keyboard {
    /** So many characters are typed one at a time, as the app's listeners would see them; the rest is pasted. */
    private static final int SINGLE_KEYS = 12;

    private static final int EVERYTHING = 1 << 24;

    private static volatile boolean hidden;

    private final EditorInfo info = new EditorInfo();
    private final View editor;
    private final InputConnection connection;

    private Keyboard(View editor) {
        this.editor = editor;
        connection = editor == null ? null : editor.onCreateInputConnection(info);
    }

    public static void install() {
        String result = Framework.API >= 33
                ? "com.android.internal.inputmethod.InputBindResult"
                : "com.android.internal.view.InputBindResult";
        Binders.service("input_method", "com.android.internal.view.IInputMethodManager")
                .on("startInputOrWindowGainedFocus", call -> Reflect.get(Reflect.type(result), "NO_IME"))
                .on("showSoftInput", call -> !(hidden = false))
                .on("hideSoftInput", call -> hidden = true);
        Events.PROCESS_END.add(() -> hidden = false);
    }

    /** The view that has the focus in the front window, or null. */
    public static View focused() {
        Window front = Windows.front();
        return front == null ? null : front.view().findFocus();
    }

    public static void hide() {
        hidden = true;
    }

    public static void replaceAll(String text) {
        Keyboard keyboard = new Keyboard(focused());
        if (keyboard.connection == null) return;
        keyboard.connection.beginBatchEdit();
        keyboard.connection.commitText("", 1);
        keyboard.connection.deleteSurroundingText(EVERYTHING, EVERYTHING);
        keyboard.connection.endBatchEdit();
        MainLoop.runMessages();
        keyboard.commit(text);
    }

    public static void type(String text) {
        Keyboard keyboard = new Keyboard(focused());
        if (keyboard.connection != null) keyboard.commit(text);
    }

    public static void erase(int count) {
        Keyboard keyboard = new Keyboard(focused());
        if (keyboard.connection == null) return;
        CharSequence before = keyboard.connection.getTextBeforeCursor(EVERYTHING, 0);
        int erased = Math.min(count, before == null ? 1 : Math.max(before.length(), 1));
        for (int i = 0; i < Math.min(erased, SINGLE_KEYS); i++) {
            Keys.send(KeyEvent.KEYCODE_DEL);
            MainLoop.runMessages();
        }
        if (erased > SINGLE_KEYS) keyboard.connection.deleteSurroundingTextInCodePoints(erased - SINGLE_KEYS, 0);
    }

    /** Presses the action key; false if the keyboard is down, or shows a plain Enter. */
    static boolean pressAction() {
        Keyboard keyboard = new Keyboard(hidden ? null : focused());
        if (keyboard.connection == null) return false;
        int options = keyboard.info.imeOptions;
        int action = keyboard.info.actionId != 0 ? keyboard.info.actionId : options & EditorInfo.IME_MASK_ACTION;
        if ((options & EditorInfo.IME_FLAG_NO_ENTER_ACTION) != 0 || action <= EditorInfo.IME_ACTION_NONE) return false;
        keyboard.connection.performEditorAction(action);
        return true;
    }

    private void commit(String wanted) {
        hidden = false;
        String text = typable(wanted);
        int at = 0;
        for (int keys = 0; at < text.length() && focused() == editor && !ProcessExit.isPending(); keys++) {
            int next = keys < SINGLE_KEYS ? text.offsetByCodePoints(at, 1) : text.length();
            connection.commitText(text.substring(at, next), 1);
            MainLoop.runMessages();
            at = next;
        }
    }

    /** Leaves out what the keyboard has no key for in such a field. */
    private String typable(String text) {
        boolean lines =
                (info.inputType & (InputType.TYPE_TEXT_FLAG_MULTI_LINE | InputType.TYPE_TEXT_FLAG_IME_MULTI_LINE)) != 0;
        return switch (info.inputType & InputType.TYPE_MASK_CLASS) {
            case InputType.TYPE_CLASS_NUMBER -> text.replaceAll("[^-0-9., ]", "");
            case InputType.TYPE_CLASS_PHONE -> text.replaceAll("[^-0-9.,+*#();/N ]", "");
            case InputType.TYPE_CLASS_DATETIME -> text.replaceAll("[^-0-9.,/: ]", "");
            default -> lines ? text : text.replace('\n', ' ');
        };
    }
}
