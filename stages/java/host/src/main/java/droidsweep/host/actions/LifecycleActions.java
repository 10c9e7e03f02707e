package droidsweep.host.actions;

import android.app.Activity;
import android.app.IApplicationThread;
import android.content.ComponentCallbacks2;
import android.content.Intent;
import android.net.Uri;
import android.os.RemoteException;
import droidsweep.host.activity.Activities;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.process.AppProcess;
import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.threads.Gate;
import droidsweep.host.threads.MainLoop;
import java.util.List;

/** What the user and the system do to the app as a whole. */
public final class LifecycleActions {
    /** In the order of Surface's ROTATION_ values. */
    private static final List<String> ORIENTATIONS =
            List.of("portrait", "landscape", "reverse-portrait", "reverse-landscape");
    /** AppDoctor, section 5. */
    private static final int STOPPED_MS = 10_000;

    private static final String LAUNCHER = System.getProperty("droidsweep.launcher");

    private LifecycleActions() {}

    public static void install() {
        Actions.register("launch", request -> launch());
        Actions.register("stop", request -> AppProcess.forceStop());
        Actions.register("clear-state", request -> AppProcess.clearData());
        Actions.register("kill", request -> killInBackground());
        Actions.register("process-death", request -> {
            killInBackground();
            launch();
        });
        Actions.register("wait", request -> MainLoop.pass(request.number("duration_ms")));
        Actions.register("rotate", request -> Activities.holdPhone(ORIENTATIONS.indexOf(request.text("orientation"))));
        SettingActions.install();
        Actions.register("open-link", request -> openLink(request.text("url")));
        Actions.register("low-memory", request -> lowMemory());
        Actions.register("pause-resume", request -> cover(true, Actions::settle));
        Actions.register("stop-start", request -> cover(false, () -> MainLoop.pass(STOPPED_MS)));
        // Departure: AppDoctor rotates twice, which leaves an activity that handles rotation as it is.
        Actions.register("relaunch", request -> Activities.relaunchTop());
        Actions.register("release", request -> Gate.release(request.text("site")));
        // The callbacks follow each other at once, so work in the background gets no time in between.
        Actions.registerApproximate("pause-resume", request -> cover(true, MainLoop::runMessages));
        Actions.registerApproximate("stop-start", request -> cover(false, MainLoop::runMessages));
        Actions.registerApproximate("relaunch", request -> Activities.relaunchTop());
    }

    /** Does nothing if the app has just died: its failure is reported first. */
    public static void launch() {
        if (!ProcessExit.isPending()) Activities.launch(LAUNCHER);
    }

    /** Home, and then the system ends the process. */
    public static void killInBackground() {
        Activities.goHome();
        Actions.settle();
        if (!ProcessExit.isPending()) AppProcess.kill();
    }

    private static void cover(boolean inPart, Runnable meanwhile) {
        if (!Activities.isAppVisible()) return;
        ForeignScreen cover = new ForeignScreen("android.app.Cover", inPart);
        Activities.show(cover);
        meanwhile.run();
        cover.finish(Activity.RESULT_CANCELED, null);
    }

    private static void openLink(String url) {
        Activities.start(new Intent(Intent.ACTION_VIEW, Uri.parse(url)).addFlags(Intent.FLAG_ACTIVITY_NEW_TASK), null);
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static void lowMemory() throws RemoteException {
        if (!AppProcess.isRunning()) return;
        IApplicationThread process = AppProcess.start();
        process.scheduleTrimMemory(
                Activities.isAppVisible()
                        ? ComponentCallbacks2.TRIM_MEMORY_RUNNING_CRITICAL
                        : ComponentCallbacks2.TRIM_MEMORY_COMPLETE);
        process.scheduleLowMemory();
    }
}
