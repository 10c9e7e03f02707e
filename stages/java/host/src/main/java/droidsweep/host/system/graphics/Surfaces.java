package droidsweep.host.system.graphics;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Rect;
import android.os.Handler;
import android.view.PixelCopy;
import android.view.View;
import android.view.Window;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;

/** What needs the system's compositor on a phone. */
public final class Surfaces {
    private Surfaces() {}

    public static void install() {
        // A thumbnail in ActivityOptions only feeds the system's animation, and the framework allows it to be null.
        Patches.skip("android.graphics.Bitmap#createGraphicBufferHandle");
        // The magnifier is a picture above the window, and takes no input.
        Patches.skip("android.widget.Magnifier#show", "android.widget.Magnifier#update");
        Patches.replace(
                "android.view.PixelCopy#request",
                call -> call.first(Handler.class) == null ? call.proceed() : copy(call));
    }

    /** A window is drawn again. Nothing is ever drawn to any other surface. */
    private static Object copy(Call call) throws Throwable {
        Bitmap to = call.first(Bitmap.class);
        Reflect.call(PixelCopy.class, "validateBitmapDest", to);
        if (call.arg(0) == null) return call.proceed();
        View root = call.arg(0) instanceof Window window ? window.peekDecorView() : null;
        if (call.arg(0) instanceof Window && (root == null || !root.isLaidOut())) return call.proceed();
        if (root != null) {
            Rect from = call.first(Rect.class);
            if (from == null) from = new Rect(0, 0, root.getWidth(), root.getHeight());
            if (from.isEmpty()) return call.proceed();
            Canvas canvas = new Canvas(to);
            canvas.scale((float) to.getWidth() / from.width(), (float) to.getHeight() / from.height());
            canvas.translate(-from.left, -from.top);
            root.draw(canvas);
        }
        int result = root == null ? PixelCopy.ERROR_SOURCE_NO_DATA : PixelCopy.SUCCESS;
        PixelCopy.OnPixelCopyFinishedListener listener = call.first(PixelCopy.OnPixelCopyFinishedListener.class);
        call.first(Handler.class).post(() -> listener.onPixelCopyFinished(result));
        return null;
    }
}
