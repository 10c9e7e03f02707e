package droidsweep.host.window;

import android.animation.Animator;
import android.animation.ValueAnimator;
import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Picture;
import android.graphics.Rect;
import android.os.Handler;
import android.os.Message;
import android.os.SystemClock;
import android.view.Choreographer;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.WindowManager.LayoutParams;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.threads.Scheduler;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.Consumer;

/**
 * Frames and drawing. Compose lays out, and pagers and drawers move, in the draw pass, so each frame draws what is
 * dirty; but only into a recording. Pixels are made for screenshots alone.
 */
public final class Painter {
    /** The longer an animation runs, the further apart its frames are. */
    private static final int[] FRAME_DELAYS_MS = {16, 16, 16, 16, 50, 100, 200, 300};

    private static final int DO_FRAME = 0;
    private static final int DRAWN = 0x20;

    private static int streak;
    /** The native side of the canvas that a frame is being recorded on, which nobody looks at. */
    private static long unseen;

    private Painter() {}

    static void install() {
        String root = "android.view.ViewRootImpl#";
        Patches.skip(root + "createSyncIfNeeded", root + "playSoundEffect");
        Acceleration.install();
        Patches.run(root + "draw", call -> draw(call.self(), call.arg(0)));
        Patches.replace(root + "invalidateChildInParent", call -> {
            if (!mayRedrawFromHere(call.self())) return call.proceed();
            return Reflect.call(call.self(), "invalidate");
        });
        Patches.run("android.view.Choreographer#doFrame", call -> {
            setStreak(streak + 1);
            call.proceed();
            if (!Reflect.<Boolean>get(call.self(), "mFrameScheduled")) setStreak(0);
        });
        for (String costly : List.of("nDrawText", "nDrawTextRun", "nDrawBitmap", "nDrawNinePatch")) {
            skipIfUnseen("android.graphics.BaseCanvas#" + costly, 0);
        }
        skipIfUnseen("android.graphics.drawable.VectorDrawable#nDraw", 1);
        // A render thread would run this one.
        Patches.replace("android.view.ViewAnimationUtils#createCircularReveal", call -> instantReveal(call.arg(0)));
        Events.PROCESS_START.add(() -> ValueAnimator.setDurationScale(0));
    }

    /** Input or a new window has arrived, so the next frames come promptly. */
    public static void hurry() {
        setStreak(0);
        Handler frames = Reflect.get(Choreographer.getInstance(), "mHandler");
        if (!frames.hasMessages(DO_FRAME)) return;
        frames.removeMessages(DO_FRAME);
        Message frame = frames.obtainMessage(DO_FRAME);
        frame.setAsynchronous(true);
        frames.sendMessageDelayed(frame, FRAME_DELAYS_MS[0]);
    }

    /** Whether a frame is on its way that is not just one more of a long animation. */
    public static boolean isFrameAwaited() {
        return streak < FRAME_DELAYS_MS.length - 2
                && Reflect.<Boolean>get(Choreographer.getInstance(), "mFrameScheduled");
    }

    /** A PNG of the app's windows, with whatever {@code above} adds. */
    public static byte[] screenshot(Consumer<Canvas> above) {
        Rect screen = Display.bounds();
        Bitmap bitmap = Bitmap.createBitmap(screen.width(), screen.height(), Bitmap.Config.ARGB_8888);
        Canvas canvas = new Canvas(bitmap);
        canvas.drawColor(Color.BLACK);
        for (Window window : Windows.shown()) {
            if (window.hasFlag(LayoutParams.FLAG_DIM_BEHIND)) {
                canvas.drawARGB((int) (window.params().dimAmount * 255), 0, 0, 0);
            }
            int saved = canvas.save();
            canvas.clipRect(window.frame());
            canvas.translate(window.frame().left, window.frame().top);
            try {
                Acceleration.draw(window.view(), window.params(), canvas);
            } catch (RuntimeException onlyInSoftware) {
                // Taking a picture must not crash the app; the picture then lacks the rest of this window.
            }
            canvas.restoreToCount(saved);
        }
        above.accept(canvas);
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        bitmap.setHasAlpha(false);
        bitmap.compress(Bitmap.CompressFormat.PNG, 100, png);
        bitmap.recycle();
        return png.toByteArray();
    }

    /**
     * Only software drawing checks the thread that asks for a redraw, and a phone would draw this window in hardware.
     */
    private static boolean mayRedrawFromHere(ViewRootImpl root) {
        return !Scheduler.onMainThread() && Acceleration.isOn(root.mWindowAttributes);
    }

    private static void skipIfUnseen(String method, int canvas) {
        Patches.replace(method, call -> call.<Long>arg(canvas) == unseen ? null : call.proceed());
    }

    private static void setStreak(int frames) {
        streak = frames;
        Choreographer.setFrameDelay(FRAME_DELAYS_MS[Math.min(frames, FRAME_DELAYS_MS.length - 1)]);
    }

    private static Animator instantReveal(View view) {
        if (!view.isAttachedToWindow()) {
            throw PlatformExceptions.mark(new IllegalStateException("Cannot start this animator on a detached view!"));
        }
        return ValueAnimator.ofFloat(0, 1);
    }

    /** What ViewRootImpl.draw and drawSoftware do, without a surface. */
    private static void draw(ViewRootImpl root, boolean whole) {
        View view = root.getView();
        Object attachInfo = Reflect.get(root, "mAttachInfo");
        if (Reflect.<Boolean>get(attachInfo, "mViewScrollChanged")) {
            Reflect.set(attachInfo, "mViewScrollChanged", false);
            Reflect.call(view.getViewTreeObserver(), "dispatchOnScrollChanged");
        }
        Rect dirty = Reflect.get(root, "mDirty");
        if (whole || Reflect.<Boolean>get(root, "mIsAnimating") && dirty.isEmpty()) {
            dirty.set(0, 0, view.getWidth(), view.getHeight());
        }
        view.getViewTreeObserver().dispatchOnDraw();
        Reflect.set(attachInfo, "mDrawingTime", SystemClock.uptimeMillis());
        if (dirty.isEmpty()) return;
        Picture picture = new Picture();
        Canvas canvas = picture.beginRecording(view.getWidth(), view.getHeight());
        canvas.clipRect(dirty);
        dirty.setEmpty();
        Reflect.set(root, "mIsAnimating", false);
        view.mPrivateFlags |= DRAWN;
        unseen = canvas.getNativeCanvasWrapper();
        try {
            Acceleration.draw(view, root.mWindowAttributes, canvas);
        } finally {
            unseen = 0;
        }
        picture.endRecording();
        Reflect.call(picture, "finalize");
    }
}
