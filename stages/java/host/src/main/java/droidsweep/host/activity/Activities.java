package droidsweep.host.activity;

import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.ResolveInfo;
import android.os.IBinder;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Parcels;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/** What the rest of the host may ask of the activity task manager. */
public final class Activities {
    /** The phone's other apps. */
    public interface Outside {
        /** The screen that takes an intent which the app does not; null makes startActivity throw. */
        ForeignScreen open(Intent intent, String type);
    }

    public static Outside outside = (intent, type) -> new ForeignScreen("android.app.OtherApp", false);

    private static ForeignScreen overlay;
    private static ActivityRecord belowOverlay;

    private Activities() {}

    /** Starts an activity from outside any activity, and returns one of ActivityManager's START_ codes. */
    public static int start(Intent intent, String type) {
        return start(intent, type, null, null, -1);
    }

    /** {@code source} is the token of the activity that asks, or null; a negative request code wants no result. */
    public static int start(Intent intent, String type, IBinder source, String who, int requestCode) {
        Intent copy = Parcels.copy(intent);
        return compute(() -> new ActivityStarter(copy, Stacks.find(source), who, requestCode).start(type));
    }

    /** Hands a result to an activity, as a pending intent of its own does. */
    public static void sendResult(IBinder token, String who, int requestCode, Intent data) {
        change(() -> {
            ActivityRecord record = Stacks.find(token);
            if (record != null) Stacks.sendResult(new ActivityRecord.Caller(record, who, requestCode), 0, data);
        });
    }

    /** Puts a screen on top that the app did not ask for. */
    public static void show(ForeignScreen screen) {
        change(() -> new ActivityStarter(new Intent(), null, null, -1).show(screen));
    }

    /** Shows a window of the system, which does not pause the activity. It gets Back if another comes to the front. */
    public static synchronized void showOverlay(ForeignScreen screen) {
        if (overlay != null) overlay.back();
        overlay = screen;
        belowOverlay = Stacks.top();
    }

    /** Returns whether it was still shown. */
    public static synchronized boolean closeOverlay(ForeignScreen screen) {
        if (overlay != screen) return false;
        forgetOverlay();
        return true;
    }

    static synchronized void forgetOverlay() {
        overlay = null;
        belowOverlay = null;
    }

    /** The launcher icon. Other apps' screens on top of the task are cancelled. */
    public static void launch(String launcher) {
        Intent intent = new Intent(Intent.ACTION_MAIN)
                .addCategory(Intent.CATEGORY_LAUNCHER)
                .setPackage(InstalledApp.name());
        // The app may have disabled the usual icon in favour of another alias, whose name is more alike than a
        // library's.
        List<String> icons = InstalledApp.resolve(InstalledApp.manifest().activities, intent, null, 0).stream()
                .map((ResolveInfo icon) -> icon.activityInfo.name)
                .toList();
        intent.setPackage(null)
                .setClassName(
                        InstalledApp.name(),
                        icons.contains(launcher)
                                ? launcher
                                : icons.stream()
                                        .max(Comparator.comparingInt(
                                                icon -> Arrays.mismatch(icon.toCharArray(), launcher.toCharArray())))
                                        .orElse(launcher))
                .addFlags(Intent.FLAG_ACTIVITY_NEW_TASK | Intent.FLAG_ACTIVITY_RESET_TASK_IF_NEEDED);
        change(() -> {
            for (ActivityRecord record : Stacks.records) {
                if (record.foreign != null && record.foreign.buttons().isEmpty()) Stacks.finish(record);
            }
            new ActivityStarter(intent, null, null, -1).start(null);
        });
    }

    public static void goHome() {
        change(Stacks::goHome);
    }

    /** Removes every task, as after a crash. The process must have ended. */
    public static void clear() {
        change(Stacks::clear);
    }

    /** Takes one of Surface's ROTATION_ values. */
    public static void holdPhone(int rotation) {
        change(() -> Lifecycle.heldRotation = rotation);
    }

    /** Runs a change of the display's settings, and lets the app react. */
    public static void reconfigure(Runnable setting) {
        change(setting);
    }

    public static void relaunchTop() {
        change(() -> {
            ActivityRecord top = Stacks.top();
            if (top != null && top.state == ActivityRecord.State.RESUMED) {
                Lifecycle.relaunch(top, ActivityInfo.CONFIG_ASSETS_PATHS);
            }
        });
    }

    /** The class of the activity in front; null for the launcher. */
    public static synchronized String frontName() {
        if (overlay != null) return overlay.activity;
        return Stacks.top() == null ? null : Stacks.top().className();
    }

    /** Null unless another app's screen is in front. */
    public static synchronized ForeignScreen foreign() {
        return overlay != null || Stacks.top() == null ? overlay : Stacks.top().foreign;
    }

    /** Whether the user can see one of the app's activities. */
    public static boolean isAppVisible() {
        return Lifecycle.visible.stream().anyMatch(record -> record.foreign == null);
    }

    /** Counts the times that an activity came to the front. */
    public static int transitions() {
        return Lifecycle.transitions;
    }

    static void change(Runnable change) {
        compute(() -> {
            change.run();
            return null;
        });
    }

    static synchronized <T> T compute(Supplier<T> change) {
        T result = change.get();
        if (overlay != null && Stacks.top() != belowOverlay) overlay.back();
        Lifecycle.reconcile();
        return result;
    }
}
