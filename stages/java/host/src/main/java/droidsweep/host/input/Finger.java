package droidsweep.host.input;

import android.os.Handler;
import android.os.Looper;
import android.os.SystemClock;
import android.view.InputDevice;
import android.view.InputEvent;
import android.view.MotionEvent;
import android.view.ViewConfiguration;
import android.view.WindowManager.LayoutParams;
import droidsweep.host.activity.Activities;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.threads.MainLoop;
import droidsweep.host.threads.Watchdog;
import droidsweep.host.time.Clock;
import droidsweep.host.tree.ForeignView;
import droidsweep.host.window.Window;
import droidsweep.host.window.Windows;
import java.util.List;

/** One touch, as real motion events. All of them go to the window in which it began. */
public final class Finger {
    private static final int TAP_MS = 40;
    private static final int MOVES = 4;
    /** A finger that rests this long before it lifts flings nothing. */
    private static final int REST_MS = 250;
    /** A list waits for a tap's timeout first, and a slow frame holds timers back. */
    private static final int LONG_MARGIN_MS = 900;

    private final long downAt = SystemClock.uptimeMillis();
    private final Window window;

    private Finger(int x, int y) {
        this(Activities.foreign() == null ? Windows.at(x, y) : null, x, y);
    }

    private Finger(Window window, int x, int y) {
        this.window = window;
        List<Window> shown = Windows.shown();
        for (Window above : shown.subList(shown.indexOf(window) + 1, shown.size())) {
            if (window != null && above.hasFlag(LayoutParams.FLAG_WATCH_OUTSIDE_TOUCH)) {
                send(above, MotionEvent.ACTION_OUTSIDE, x, y);
            }
        }
        send(window, MotionEvent.ACTION_DOWN, x, y);
    }

    public static void tap(int x, int y) {
        ForeignScreen foreign = Activities.foreign();
        if (foreign != null) {
            ForeignView.tap(foreign, x, y);
            return;
        }
        Finger finger = new Finger(x, y);
        MainLoop.runMessages();
        finger.lift(TAP_MS, x, y);
    }

    /** The second tap lands in the same window, just after the first one's click listener has run. */
    public static void doubleTap(int x, int y) {
        if (Activities.foreign() != null) {
            tap(x, y);
            return;
        }
        Finger first = new Finger(x, y);
        first.lift(TAP_MS, x, y);
        new Handler(Looper.getMainLooper()).post(() -> {
            Clock.advanceTo(Clock.afterMillis(TAP_MS + 10));
            new Finger(first.window, x, y).lift(TAP_MS, x, y);
        });
    }

    public static void longTap(int x, int y) {
        Finger finger = new Finger(x, y);
        MainLoop.pass(ViewConfiguration.getLongPressTimeout() + LONG_MARGIN_MS);
        finger.lift(0, x, y);
    }

    /** With {@code fling} the finger lifts while it moves. */
    public static void swipe(int x1, int y1, int x2, int y2, int millis, boolean fling) {
        Finger finger = new Finger(x1, y1);
        // A velocity needs events that are less than 40 ms apart.
        int moves = fling ? Math.min(Math.max(MOVES, millis / 32), 64) : MOVES;
        for (int i = 1; i <= moves; i++) {
            if (fling) MainLoop.pass(millis / moves);
            else Clock.advanceTo(Clock.afterMillis(millis / moves));
            // The first event past the touch slop often only starts the drag, so it is a short one.
            float part = fling ? (float) i / moves : i == 1 ? 0.08f : i == 2 ? 0.1f : (i - 2f) / (moves - 2);
            finger.send(finger.window, MotionEvent.ACTION_MOVE, x1 + (x2 - x1) * part, y1 + (y2 - y1) * part);
        }
        if (!fling) {
            MainLoop.pass(REST_MS);
            finger.send(finger.window, MotionEvent.ACTION_MOVE, x2, y2);
        }
        finger.lift(0, x2, y2);
    }

    static void deliver(Window window, InputEvent event) {
        if (window == null || window.view() == null || ProcessExit.isPending()) return;
        Watchdog.progress();
        Reflect.call(window.root(), "enqueueInputEvent", event, null, 0, true);
    }

    private void lift(int afterMillis, int x, int y) {
        Clock.advanceTo(Clock.afterMillis(afterMillis));
        send(window, MotionEvent.ACTION_UP, x, y);
    }

    private void send(Window target, int action, float x, float y) {
        if (target == null) return;
        MotionEvent event = MotionEvent.obtain(downAt, SystemClock.uptimeMillis(), action, x, y, 0);
        event.setSource(InputDevice.SOURCE_TOUCHSCREEN);
        event.offsetLocation(-target.frame().left, -target.frame().top);
        deliver(target, event);
    }
}
