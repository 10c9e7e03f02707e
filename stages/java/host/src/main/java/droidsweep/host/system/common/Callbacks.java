package droidsweep.host.system.common;

import android.content.Context;
import android.os.Handler;
import android.os.HandlerThread;
import android.os.Looper;
import droidsweep.host.process.AppProcess;
import droidsweep.host.runtime.Events;
import org.robolectric.RuntimeEnvironment;

/** The threads on which the system's calls reach the app's process. */
public final class Callbacks {
    private static Handler binder;

    private Callbacks() {}

    public static void install() {
        Events.PROCESS_END.add(() -> binder = null);
    }

    /** Stands for the process's binder threads: what runs here must not touch a view. */
    public static synchronized Looper binderLooper() {
        if (binder == null) {
            HandlerThread thread = new HandlerThread("Binder:1");
            thread.start();
            binder = new Handler(thread.getLooper());
        }
        return binder.getLooper();
    }

    public static void onBinderThread(Runnable work) {
        new Handler(binderLooper()).post(work);
    }

    /** Starts the process if need be. The work is dropped if the process ends first. */
    public static void onMainThread(long delayMillis, Runnable work) {
        AppProcess.start();
        new Handler(Looper.getMainLooper()).postDelayed(work, delayMillis);
    }

    /** Only while the process runs. */
    public static Context context() {
        return RuntimeEnvironment.getApplication();
    }
}
