package droidsweep.host.window;

import android.graphics.Canvas;
import android.view.View;
import android.view.WindowManager.LayoutParams;
import droidsweep.host.loading.Reroute;
import droidsweep.host.runtime.Patches;

/**
 * Windows are drawn in software here, and on the GPU on a phone. A view of the app's that asks is told what a phone
 * would say, since some refuse to draw otherwise. Other callers, such as Compose, are told the truth: they ask in order
 * to choose between render nodes and drawing directly.
 */
public final class Acceleration {
    private static final StackWalker CALLERS = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private static Canvas onTheGpu;

    private Acceleration() {}

    static void install() {
        Patches.skip("android.view.ViewRootImpl#enableHardwareAcceleration");
        // Only the GPU takes hardware bitmaps and render nodes.
        Patches.skip("android.graphics.BaseCanvas#onHwBitmapInSwMode", "android.graphics.Canvas#drawRenderNode");
    }

    @Reroute(Canvas.class)
    public static boolean isHardwareAccelerated(Canvas canvas) {
        return canvas.isHardwareAccelerated()
                || canvas == onTheGpu && View.class.isAssignableFrom(CALLERS.getCallerClass());
    }

    static boolean isOn(LayoutParams window) {
        return (window.flags & LayoutParams.FLAG_HARDWARE_ACCELERATED) != 0;
    }

    static void draw(View root, LayoutParams window, Canvas canvas) {
        onTheGpu = isOn(window) ? canvas : null;
        try {
            root.draw(canvas);
        } finally {
            onTheGpu = null;
        }
    }
}
