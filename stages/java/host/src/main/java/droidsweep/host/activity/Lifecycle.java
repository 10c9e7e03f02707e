package droidsweep.host.activity;

import android.content.pm.ActivityInfo;
import android.view.Surface;
import droidsweep.host.activity.ActivityRecord.State;
import droidsweep.host.process.AppProcess;
import droidsweep.host.time.Timers;
import droidsweep.host.window.Display;
import droidsweep.host.window.Windows;
import java.util.List;

/**
 * Drives activities towards what {@link Stacks} says, in Android's order: the old one pauses, the new one resumes, and
 * only when that is idle do the hidden ones stop and the finished ones get destroyed.
 */
final class Lifecycle {
    private static final long IDLE_TIMEOUT_MS = 10_000;
    private static final int PUBLIC_CHANGES = ~ActivityInfo.CONFIG_WINDOW_CONFIGURATION;
    private static final Runnable IDLE_TIMEOUT = () -> Activities.change(() -> Lifecycle.awaitedIdle = null);

    /** How the user holds the phone. */
    static int heldRotation;

    static ActivityRecord awaitedIdle;
    /** From the top down. Read without a lock. */
    static volatile List<ActivityRecord> visible = List.of();

    static volatile int transitions;
    private static int sentSequence;

    private Lifecycle() {}

    static void reconcile() {
        ActivityRecord top = Stacks.top();
        for (ActivityRecord record : Stacks.records) {
            if (record.state == State.RESUMED && record != top) pause(record);
        }
        if (Stacks.records.stream().anyMatch(record -> record.state == State.PAUSING)) return;
        visible = Stacks.visible();
        boolean resized = applyConfiguration();
        for (ActivityRecord record : visible) {
            if (record.foreign != null) showForeign(record);
            else if (record == top) resume(record);
            else showBelow(record);
        }
        if (resized) Windows.resize();
        if (awaitedIdle != top) awaitedIdle = null;
        if (awaitedIdle == null) Stacks.records.forEach(Lifecycle::retire);
        Windows.update();
    }

    /** Destroys the activity and makes it again, as after a change that no app can declare it handles. */
    static void relaunch(ActivityRecord record, int changes) {
        boolean resume = record == Stacks.top();
        Transactions.relaunch(record, changes, resume);
        if (resume) resumed(record);
        else record.state = State.PAUSED;
    }

    /** Activities with saved state stay in their tasks, and the others go. */
    static void processEnded() {
        for (ActivityRecord record : Stacks.records) {
            if (record.foreign != null) continue;
            if (record.state != State.ABSENT && record.state != State.STOPPED) Stacks.finish(record);
            record.state = State.ABSENT;
        }
        Stacks.records.removeIf(record -> record.finishing);
        awaitedIdle = null;
        visible = List.of();
    }

    private static void pause(ActivityRecord record) {
        record.state = State.PAUSING;
        Transactions.pause(record);
    }

    private static void resume(ActivityRecord record) {
        if (record.state == State.ABSENT) {
            Transactions.launch(record, true);
            resumed(record);
        } else if (!reconfigure(record)) {
            if (record.state == State.RESUMED) {
                Transactions.deliverPending(record);
            } else {
                Transactions.resume(record);
                resumed(record);
            }
        }
    }

    private static void resumed(ActivityRecord record) {
        if (record.state != State.RESUMED) Transactions.setTop(record, true);
        record.state = State.RESUMED;
        awaitedIdle = record;
        transitions++;
        Timers.cancel(IDLE_TIMEOUT);
        Timers.after(IDLE_TIMEOUT_MS, IDLE_TIMEOUT);
    }

    private static void showBelow(ActivityRecord record) {
        if (record.state == State.ABSENT) Transactions.launch(record, false);
        else if (!reconfigure(record) && record.state == State.STOPPED) Transactions.show(record);
        record.state = State.PAUSED;
    }

    private static void showForeign(ActivityRecord record) {
        if (record.foreign.onShown != null) Timers.after(0, record.foreign.onShown);
        record.foreign.onShown = null;
    }

    private static void retire(ActivityRecord record) {
        if (record.state == State.PAUSED && !visible.contains(record) && record.keepsNoHistory()) Stacks.finish(record);
        if (record.finishing && record.state == State.ABSENT) {
            Stacks.records.remove(record);
        } else if (record.finishing && record.state != State.DESTROYING) {
            record.state = State.DESTROYING;
            Transactions.destroy(record);
        } else if (record.state == State.PAUSED && !visible.contains(record)) {
            record.state = State.STOPPED;
            Transactions.stop(record);
        }
    }

    /** Returns whether the activity had to be made again. */
    private static boolean reconfigure(ActivityRecord record) {
        if (record.configuration.seq == Display.sequence()) return false;
        int changes = record.configuration.diff(Display.configuration()) & PUBLIC_CHANGES;
        boolean unhandled = (changes & ~record.info.getRealConfigChanged()) != 0;
        if (unhandled) relaunch(record, changes);
        else Transactions.reconfigure(record);
        return unhandled;
    }

    /** Turns the screen as the activities allow, and tells the process. Returns whether anything changed. */
    private static boolean applyConfiguration() {
        Display.setRotation(wantedRotation());
        if (sentSequence == Display.sequence()) return false;
        sentSequence = Display.sequence();
        if (AppProcess.isRunning()) Transactions.reconfigureProcess();
        return true;
    }

    private static int wantedRotation() {
        for (ActivityRecord record : visible) {
            boolean landscape = heldRotation % 2 == 1;
            int rotation =
                    switch (record.orientation) {
                        case ActivityInfo.SCREEN_ORIENTATION_PORTRAIT, ActivityInfo.SCREEN_ORIENTATION_NOSENSOR ->
                            Surface.ROTATION_0;
                        case ActivityInfo.SCREEN_ORIENTATION_LANDSCAPE -> Surface.ROTATION_90;
                        case ActivityInfo.SCREEN_ORIENTATION_REVERSE_PORTRAIT -> Surface.ROTATION_180;
                        case ActivityInfo.SCREEN_ORIENTATION_REVERSE_LANDSCAPE -> Surface.ROTATION_270;
                        case ActivityInfo.SCREEN_ORIENTATION_SENSOR_PORTRAIT,
                                ActivityInfo.SCREEN_ORIENTATION_USER_PORTRAIT ->
                            landscape ? Surface.ROTATION_0 : heldRotation;
                        case ActivityInfo.SCREEN_ORIENTATION_SENSOR_LANDSCAPE,
                                ActivityInfo.SCREEN_ORIENTATION_USER_LANDSCAPE ->
                            landscape ? heldRotation : Surface.ROTATION_90;
                        case ActivityInfo.SCREEN_ORIENTATION_LOCKED -> Display.rotation();
                        case ActivityInfo.SCREEN_ORIENTATION_UNSPECIFIED, ActivityInfo.SCREEN_ORIENTATION_BEHIND -> -1;
                        default -> heldRotation;
                    };
            if (rotation >= 0) return rotation;
        }
        return visible.isEmpty() ? Display.rotation() : heldRotation;
    }
}
