package droidsweep.host.activity;

import android.app.Activity;
import android.content.Intent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * A screen of another app or of the system, on top of the app's back stack: a title and some buttons. Without buttons
 * it shows no tree, so the app counts as left until Back or Launch.
 */
public final class ForeignScreen {
    /** {@code id} is a full resource id, such as "android:id/button1". */
    public record Button(String id, String label, Runnable press) {}

    final String activity;
    final boolean translucent;
    ActivityRecord record;
    Runnable onShown;
    IntConsumer onResult;
    private final List<Button> buttons = new ArrayList<>();
    private String title = "";
    private Runnable onBack = () -> finish(Activity.RESULT_CANCELED, null);

    /** A translucent screen only pauses the activity below; any other stops it. */
    public ForeignScreen(String activity, boolean translucent) {
        this.activity = activity;
        this.translucent = translucent;
    }

    /** Shows this title, with no buttons yet. It may be called again while the screen shows. */
    public ForeignScreen page(String text) {
        title = text;
        buttons.clear();
        return this;
    }

    public ForeignScreen button(String id, String label, Runnable press) {
        buttons.add(new Button(id, label, press));
        return this;
    }

    /** Replaces what Back does, which is to cancel. */
    public ForeignScreen onBack(Runnable action) {
        onBack = action;
        return this;
    }

    /** Runs once the app's activity has paused. To answer with no user, finish the screen here. */
    public ForeignScreen onShown(Runnable action) {
        onShown = action;
        return this;
    }

    /** Starts one of the app's activities on top of this screen, and hands on its result code. */
    public void startForResult(Intent intent, IntConsumer then) {
        onResult = then;
        Activities.start(intent, null, record.token, null, 0);
    }

    /** Closes the screen. If it was started for a result, the app gets this one. */
    public void finish(int resultCode, Intent data) {
        Activities.change(() -> Stacks.finish(record, resultCode, data));
    }

    public void back() {
        onBack.run();
    }

    public String title() {
        return title;
    }

    public List<Button> buttons() {
        return List.copyOf(buttons);
    }

    public boolean isTranslucent() {
        return translucent;
    }
}
