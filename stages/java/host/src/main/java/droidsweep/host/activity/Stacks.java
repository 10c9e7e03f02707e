package droidsweep.host.activity;

import android.app.Activity;
import android.app.ResultInfo;
import android.content.Intent;
import android.os.IBinder;
import droidsweep.host.time.Timers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The tasks and their order: what ought to be. {@link Lifecycle} brings the app's activities into line with it. */
final class Stacks {
    /** Stands in the list of tasks for the launcher, which hides all below it. */
    private static final Task HOME = new Task(1, null, null);

    /** From the bottom up. */
    private static final List<Task> tasks = new ArrayList<>(List.of(HOME));
    /** Also those that are finishing and not yet destroyed. */
    static final List<ActivityRecord> records = new CopyOnWriteArrayList<>();

    private static int lastId = HOME.id;

    private Stacks() {}

    static void clear() {
        tasks.retainAll(List.of(HOME));
        records.clear();
        lastId = HOME.id;
    }

    static ActivityRecord find(IBinder token) {
        for (ActivityRecord record : records) {
            if (record.token == token) return record;
        }
        return null;
    }

    /** From the top down. */
    static List<Task> tasks() {
        List<Task> own = new ArrayList<>();
        for (Task task : tasks) {
            if (task != HOME) own.add(0, task);
        }
        return own;
    }

    /** Null if the launcher is in front. */
    static Task frontTask() {
        Task front = tasks.get(tasks.size() - 1);
        return front == HOME ? null : front;
    }

    static ActivityRecord top() {
        return frontTask() == null ? null : frontTask().top();
    }

    /** From the top down to the first that is opaque. */
    static List<ActivityRecord> visible() {
        List<ActivityRecord> visible = new ArrayList<>();
        for (int t = tasks.size() - 1; tasks.get(t) != HOME; t--) {
            List<ActivityRecord> stack = tasks.get(t).records;
            for (int i = stack.size() - 1; i >= 0; i--) {
                visible.add(stack.get(i));
                if (!stack.get(i).translucent) return visible;
            }
        }
        return visible;
    }

    static Task newTask(String affinity, Intent base) {
        return new Task(++lastId, affinity, base);
    }

    static void push(Task task, ActivityRecord record) {
        record.task = task;
        task.records.add(record);
        records.add(record);
        toFront(task);
    }

    static void toFront(Task task) {
        tasks.remove(task);
        tasks.add(task);
    }

    static void toBack(Task task) {
        if (tasks.remove(task)) tasks.add(0, task);
    }

    static void goHome() {
        toFront(HOME);
    }

    static void finish(ActivityRecord record) {
        finish(record, Activity.RESULT_CANCELED, null);
    }

    static void finish(ActivityRecord record, int resultCode, Intent data) {
        if (record.finishing) return;
        record.finishing = true;
        record.task.records.remove(record);
        if (record.task.records.isEmpty()) tasks.remove(record.task);
        sendResult(record.caller, resultCode, data);
        record.caller = null;
    }

    static void sendResult(ActivityRecord.Caller caller, int resultCode, Intent data) {
        if (caller == null) return;
        ForeignScreen foreign = caller.record().foreign;
        if (foreign != null) Timers.after(0, () -> foreign.onResult.accept(resultCode));
        else caller.record().results.add(new ResultInfo(caller.who(), caller.requestCode(), resultCode, data));
    }
}
