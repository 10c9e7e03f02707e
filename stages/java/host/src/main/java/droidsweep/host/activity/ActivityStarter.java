package droidsweep.host.activity;

import static android.content.Intent.FLAG_ACTIVITY_CLEAR_TASK;
import static android.content.Intent.FLAG_ACTIVITY_CLEAR_TOP;
import static android.content.Intent.FLAG_ACTIVITY_FORWARD_RESULT;
import static android.content.Intent.FLAG_ACTIVITY_MULTIPLE_TASK;
import static android.content.Intent.FLAG_ACTIVITY_NEW_DOCUMENT;
import static android.content.Intent.FLAG_ACTIVITY_NEW_TASK;
import static android.content.Intent.FLAG_ACTIVITY_REORDER_TO_FRONT;
import static android.content.Intent.FLAG_ACTIVITY_RESET_TASK_IF_NEEDED;
import static android.content.Intent.FLAG_ACTIVITY_SINGLE_TOP;

import android.app.Activity;
import android.app.ActivityManager;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import com.android.internal.content.ReferrerIntent;
import droidsweep.host.packages.InstalledApp;
import java.util.List;

/** One request to start an activity: launch modes and task flags, after Android's ActivityStarter. */
final class ActivityStarter {
    private final Intent intent;
    private final ActivityRecord source;
    private ActivityRecord.Caller caller;
    private ActivityInfo info;

    /** {@code source} is null if no activity asked; a negative request code wants no result. */
    ActivityStarter(Intent intent, ActivityRecord source, String who, int requestCode) {
        this.intent = intent;
        this.source = source;
        if (source != null && !source.finishing && requestCode >= 0) {
            caller = new ActivityRecord.Caller(source, who, requestCode);
        }
    }

    /** Returns one of ActivityManager's START_ codes. */
    int start(String type) {
        if (has(FLAG_ACTIVITY_FORWARD_RESULT) && source != null) {
            if (caller != null) return ActivityManager.START_FORWARD_AND_REQUEST_CONFLICT;
            caller = source.caller;
            source.caller = null;
        }
        List<ResolveInfo> matches = InstalledApp.resolve(
                InstalledApp.manifest().activities, intent, type, PackageManager.MATCH_DEFAULT_ONLY);
        if (matches.isEmpty()) return leaveApp(type);
        info = matches.get(0).activityInfo;
        intent.setComponent(new ComponentName(info.packageName, info.name));
        if (has(FLAG_ACTIVITY_NEW_TASK)) cancelResult();
        Task task = wantsOwnTask() ? existingTask() : source.task;
        if (task == null) push(Stacks.newTask(info.taskAffinity, intent));
        else enter(task);
        return ActivityManager.START_SUCCESS;
    }

    void show(ForeignScreen screen) {
        ActivityRecord record = new ActivityRecord(intent, screen);
        record.caller = caller;
        Task front = Stacks.frontTask();
        Stacks.push(front != null ? front : Stacks.newTask(null, intent), record);
    }

    private int leaveApp(String type) {
        ComponentName named = intent.getComponent();
        boolean own = InstalledApp.name().equals(named == null ? intent.getPackage() : named.getPackageName());
        ForeignScreen screen = own ? null : Activities.outside.open(intent, type);
        if (screen != null) {
            if (has(FLAG_ACTIVITY_NEW_TASK)) cancelResult();
            show(screen);
            return ActivityManager.START_SUCCESS;
        }
        cancelResult();
        return named == null ? ActivityManager.START_INTENT_NOT_RESOLVED : ActivityManager.START_CLASS_NOT_FOUND;
    }

    private boolean wantsOwnTask() {
        return source == null
                || source.task.records.isEmpty()
                || has(FLAG_ACTIVITY_NEW_TASK | FLAG_ACTIVITY_NEW_DOCUMENT)
                || isSingleInTask()
                || isSingleInstance(source.info);
    }

    private Task existingTask() {
        if (has(FLAG_ACTIVITY_MULTIPLE_TASK) && !isSingleInTask()) return null;
        for (Task task : Stacks.tasks()) {
            if (isRootOf(task) && (!has(FLAG_ACTIVITY_NEW_DOCUMENT) || intent.filterEquals(task.base))) return task;
            if (isSingleInTask() && task.find(ActivityRecord.classOf(info)) != null) return task;
        }
        if (isSingleInstance(info) || has(FLAG_ACTIVITY_NEW_DOCUMENT) || info.taskAffinity == null) return null;
        for (Task task : Stacks.tasks()) {
            if (info.taskAffinity.equals(task.affinity) && !isSingleInstance(task.root().info)) return task;
        }
        return null;
    }

    private void enter(Task task) {
        Stacks.toFront(task);
        ActivityRecord existing = task.find(ActivityRecord.classOf(info));
        boolean singleTop = has(FLAG_ACTIVITY_SINGLE_TOP) || info.launchMode != ActivityInfo.LAUNCH_MULTIPLE;
        if (has(FLAG_ACTIVITY_NEW_TASK) && has(FLAG_ACTIVITY_CLEAR_TASK)) {
            List.copyOf(task.records).forEach(Stacks::finish);
            task.base = intent;
            push(task);
        } else if (existing != null && (has(FLAG_ACTIVITY_CLEAR_TOP) || isSingleInTask())) {
            task.above(existing).forEach(Stacks::finish);
            if (singleTop) {
                deliver(existing);
            } else {
                Stacks.finish(existing);
                push(task);
            }
        } else if (existing != null && has(FLAG_ACTIVITY_REORDER_TO_FRONT)) {
            task.records.remove(existing);
            task.records.add(existing);
            deliver(existing);
        } else if (existing == task.top() && singleTop && caller == null) {
            deliver(existing);
        } else if (!onlyResumes(task)) {
            push(task);
        }
    }

    /** The icon, or the intent that made a task, brings it back as it was. */
    private boolean onlyResumes(Task task) {
        return has(FLAG_ACTIVITY_NEW_TASK)
                && (has(FLAG_ACTIVITY_RESET_TASK_IF_NEEDED) || isRootOf(task) && intent.filterEquals(task.base));
    }

    private void push(Task task) {
        ActivityRecord record = new ActivityRecord(intent, info);
        record.caller = caller;
        Stacks.push(task, record);
    }

    private void deliver(ActivityRecord record) {
        cancelResult();
        record.newIntents.add(new ReferrerIntent(intent, InstalledApp.name()));
    }

    private void cancelResult() {
        Stacks.sendResult(caller, Activity.RESULT_CANCELED, null);
        caller = null;
    }

    private boolean isRootOf(Task task) {
        return intent.getComponent().equals(task.base.getComponent());
    }

    private boolean isSingleInTask() {
        return info.launchMode >= ActivityInfo.LAUNCH_SINGLE_TASK;
    }

    private static boolean isSingleInstance(ActivityInfo activity) {
        return activity != null && activity.launchMode == ActivityInfo.LAUNCH_SINGLE_INSTANCE;
    }

    private boolean has(int flags) {
        return (intent.getFlags() & flags) != 0;
    }
}
