package droidsweep.host.window;

import android.app.WindowConfiguration;
import android.content.res.Configuration;
import android.graphics.Rect;
import android.util.MergedConfiguration;
import android.view.DisplayCutout;
import android.view.Gravity;
import android.view.InsetsState;
import android.view.View;
import android.view.WindowLayout;
import android.view.WindowManager.LayoutParams;
import android.view.WindowRelayoutResult;
import android.window.ClientWindowFrames;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Reflect;

/** Places windows on the screen, and hands the result over in the form that each API level wants. */
final class Frames {
    private static final boolean MODERN = Framework.API >= 33;

    private Frames() {}

    static void answerAdd(Window window, Call call) {
        Rect first = call.first(Rect.class);
        if (!MODERN) {
            first.set(Display.bounds());
            return;
        }
        call.first(InsetsState.class).setDisplayFrame(Display.bounds());
        // An invalid rectangle says that the window hangs on no other.
        first.set(window.parent == null ? new Rect(0, 0, -1, -1) : window.parent.frame());
    }

    static void answerRelayout(Window window, Call call) {
        if (!MODERN) {
            call.first(Rect.class).set(legacyFrame(window, call.arg(3), call.arg(4)));
            call.first(MergedConfiguration.class).setTo(merged(window));
            return;
        }
        WindowRelayoutResult result = call.first(WindowRelayoutResult.class);
        (result != null ? result.frames : call.first(ClientWindowFrames.class))
                .setTo(frames(window, call.arg(2), call.arg(3)));
        (result != null ? result.insetsState : call.first(InsetsState.class)).setDisplayFrame(Display.bounds());
        (result != null ? result.mergedConfiguration : call.first(MergedConfiguration.class)).setTo(merged(window));
    }

    static void sendResize(Window window) {
        View view = window.view();
        if (view == null) return;
        int width = view.getMeasuredWidth();
        int height = view.getMeasuredHeight();
        if (MODERN) {
            Reflect.callByType(
                    window.client, "resized", frames(window, width, height), false, merged(window), insets(), true);
        } else {
            Rect frame = legacyFrame(window, width, height);
            Reflect.call(
                    window.client,
                    "resized",
                    frame,
                    new Rect(),
                    new Rect(),
                    new Rect(),
                    new Rect(),
                    new Rect(),
                    false,
                    merged(window),
                    new Rect(frame),
                    true,
                    false,
                    0,
                    new DisplayCutout.ParcelableWrapper(DisplayCutout.NO_CUTOUT));
        }
    }

    private static MergedConfiguration merged(Window window) {
        Configuration own = window.activity == null ? null : Windows.tokens.configuration(window.activity);
        return new MergedConfiguration(Display.configuration(), own == null ? new Configuration() : own);
    }

    private static InsetsState insets() {
        InsetsState insets = new InsetsState();
        insets.setDisplayFrame(Display.bounds());
        return insets;
    }

    private static ClientWindowFrames frames(Window window, int width, int height) {
        ClientWindowFrames frames = new ClientWindowFrames();
        if (window.parent != null) frames.attachedFrame = new Rect(window.parent.frame());
        new WindowLayout()
                .computeFrames(
                        window.params(),
                        insets(),
                        Display.bounds(),
                        Display.bounds(),
                        WindowConfiguration.WINDOWING_MODE_FULLSCREEN,
                        width,
                        height,
                        0,
                        1f,
                        frames);
        return frames;
    }

    /** What WindowState.computeFrameLw does on API 28. */
    private static Rect legacyFrame(Window window, int width, int height) {
        LayoutParams params = window.params();
        boolean attached = window.parent != null
                && !window.hasFlag(LayoutParams.FLAG_LAYOUT_IN_SCREEN)
                && params.type != LayoutParams.TYPE_APPLICATION_ATTACHED_DIALOG;
        Rect container = attached ? window.parent.frame() : Display.bounds();
        Rect frame = new Rect();
        Gravity.apply(
                params.gravity,
                params.width == LayoutParams.MATCH_PARENT ? container.width() : width,
                params.height == LayoutParams.MATCH_PARENT ? container.height() : height,
                container,
                (int) (params.x + params.horizontalMargin * container.width()),
                (int) (params.y + params.verticalMargin * container.height()),
                frame);
        if (!window.hasFlag(LayoutParams.FLAG_LAYOUT_NO_LIMITS)) {
            Gravity.applyDisplay(params.gravity, Display.bounds(), frame);
        }
        return frame;
    }
}
