package droidsweep.host.activity;

import android.app.Activity;
import android.app.ActivityManager;
import android.content.Intent;
import android.content.res.Configuration;
import android.os.Bundle;
import android.os.IBinder;
import android.view.Surface;
import droidsweep.host.activity.ActivityRecord.State;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Parcels;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.window.Windows;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** The activity task manager behind its binder interfaces. API 28 has one of them where later levels have three. */
public final class ActivityService implements Windows.Tokens {
    /** Where startActivity and its kin are. */
    public static Binders.Service taskManager() {
        return Framework.API >= 29
                ? Binders.service("activity_task", "android.app.IActivityTaskManager")
                : Binders.activityManager();
    }

    public static void install() {
        Binders.Service client =
                Framework.API >= 31 ? new Binders.Service("android.app.IActivityClientController") : taskManager();
        taskManager()
                .on("getActivityClientController", call -> client.proxy())
                .on("startActivity startActivityAsUser startActivityAsCaller", ActivityService::start)
                .on("startActivities", ActivityService::startAll)
                .on(
                        "getTasks",
                        call -> Activities.compute(() -> Stacks.tasks().stream()
                                .map(ActivityService::describe)
                                .toList()));
        answerReports(client);
        answerRequests(client);
        answerQuestions(client);
        Events.PROCESS_END.add(Activities::forgetOverlay);
        Events.PROCESS_END.add(Lifecycle::processEnded);
        Events.FORCE_STOP.add(Stacks::clear);
        Events.WIPE.add(() -> {
            Stacks.clear();
            Lifecycle.heldRotation = Surface.ROTATION_0;
        });
    }

    private static void answerReports(Binders.Service client) {
        change(client, "activityPaused", (record, call) -> {
            if (record.state == State.PAUSING) record.state = State.PAUSED;
        });
        change(client, "activityIdle", (record, call) -> {
            if (Lifecycle.awaitedIdle == record) Lifecycle.awaitedIdle = null;
        });
        change(client, "activityStopped", (record, call) -> record.savedState = Parcels.copy(call.first(Bundle.class)));
        change(client, "activityDestroyed", (record, call) -> Stacks.records.remove(record));
    }

    private static void answerRequests(Binders.Service client) {
        change(client, "finishActivity", (record, call) -> {
            if (call.<Integer>arg(3) == Activity.FINISH_TASK_WITH_ACTIVITY) {
                List.copyOf(record.task.records).forEach(Stacks::finish);
            }
            Stacks.finish(record, call.arg(1), Parcels.copy(call.first(Intent.class)));
        });
        change(client, "finishActivityAffinity", (record, call) -> {
            List<ActivityRecord> stack = List.copyOf(record.task.records);
            stack.subList(0, stack.indexOf(record) + 1).forEach(Stacks::finish);
        });
        change(client, "finishSubActivity", (record, call) -> {
            ActivityRecord.Caller caller = new ActivityRecord.Caller(record, call.arg(1), call.arg(2));
            Stacks.records.stream().filter(other -> caller.equals(other.caller)).forEach(Stacks::finish);
        });
        change(client, "moveActivityTaskToBack", (record, call) -> {
            if (call.<Boolean>arg(1) || isRoot(record)) Stacks.toBack(record.task);
        });
        change(client, "onBackPressed", (record, call) -> {
            // Since Android 12, Back keeps an activity that the icon started.
            if (isRoot(record) && record.intent.hasCategory(Intent.CATEGORY_LAUNCHER)) Stacks.toBack(record.task);
            else Reflect.call(call.arg(1), "requestFinish");
        });
        change(client, "setRequestedOrientation", (record, call) -> record.orientation = call.arg(1));
        change(client, "convertFromTranslucent", (record, call) -> record.translucent = false);
        change(client, "convertToTranslucent", (record, call) -> record.translucent = true);
        ask(client, "navigateUpTo", false, ActivityService::navigateUp);
    }

    private static void answerQuestions(Binders.Service client) {
        ask(
                client,
                "getTaskForActivity",
                -1,
                (record, call) -> call.<Boolean>arg(1) && !isRoot(record) ? -1 : record.task.id);
        ask(client, "getRequestedOrientation", -1, (record, call) -> record.orientation);
        ask(client, "isTopOfTask", false, (record, call) -> !record.finishing && record.task.top() == record);
        ask(
                client,
                "willActivityBeVisible",
                false,
                (record, call) -> Stacks.visible().contains(record));
        ask(
                client,
                "getCallingActivity",
                null,
                (record, call) ->
                        record.caller == null ? null : record.caller.record().component());
        ask(client, "getCallingPackage", null, (record, call) -> record.caller == null ? null : InstalledApp.name());
        ask(client, "shouldUpRecreateTask", false, (record, call) -> isRoot(record));
        ask(client, "getTaskConfiguration", null, (record, call) -> new Configuration(record.configuration));
    }

    /** Answers true to a call that wants an answer. */
    private static void change(Binders.Service client, String method, BiConsumer<ActivityRecord, Call> change) {
        client.on(
                method,
                call -> Activities.compute(() -> {
                    ActivityRecord record = Stacks.find(call.arg(0));
                    if (record != null) change.accept(record, call);
                    return record != null;
                }));
    }

    private static void ask(
            Binders.Service client, String method, Object unknown, BiFunction<ActivityRecord, Call, Object> answer) {
        client.on(
                method,
                call -> Activities.compute(() -> {
                    ActivityRecord record = Stacks.find(call.arg(0));
                    return record == null ? unknown : answer.apply(record, call);
                }));
    }

    private static int start(Call call) {
        int at = 0;
        while (!(call.arg(at) instanceof Intent)) at++;
        return Activities.start(call.arg(at), call.arg(at + 1), call.arg(at + 2), call.arg(at + 3), call.arg(at + 4));
    }

    private static int startAll(Call call) {
        Intent[] intents = call.first(Intent[].class);
        IBinder source = call.first(IBinder.class);
        for (int i = 0; i < intents.length; i++) {
            int result = Activities.start(intents[i], call.first(String[].class)[i], source, null, -1);
            if (result != ActivityManager.START_SUCCESS) return result;
            source = Activities.compute(() -> Stacks.top().token);
        }
        return ActivityManager.START_SUCCESS;
    }

    private static boolean navigateUp(ActivityRecord record, Call call) {
        Intent intent = Parcels.copy(call.first(Intent.class));
        ActivityRecord parent = intent.getComponent() == null
                ? null
                : record.task.find(intent.getComponent().getClassName());
        if (parent == record) parent = null;
        Stacks.finish(record, call.first(int.class), Parcels.copy(call.nth(Intent.class, 1)));
        if (parent != null)
            new ActivityStarter(intent.addFlags(Intent.FLAG_ACTIVITY_CLEAR_TOP), parent, null, -1).start(null);
        return parent != null;
    }

    private static boolean isRoot(ActivityRecord record) {
        return record.task.records.isEmpty() || record.task.root() == record;
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static ActivityManager.RunningTaskInfo describe(Task task) {
        ActivityManager.RunningTaskInfo info = new ActivityManager.RunningTaskInfo();
        info.id = task.id;
        info.baseActivity = task.root().component();
        info.topActivity = task.top().component();
        info.numActivities = info.numRunning = task.records.size();
        return info;
    }

    @Override
    public int layer(IBinder token) {
        List<ActivityRecord> visible = Lifecycle.visible;
        for (int i = 0; i < visible.size(); i++) {
            if (visible.get(i).token == token) return visible.size() - 1 - i;
        }
        return -1;
    }

    @Override
    public boolean isAlive(IBinder token) {
        return Stacks.find(token) != null;
    }

    @Override
    public Configuration configuration(IBinder token) {
        ActivityRecord record = Stacks.find(token);
        return record == null ? null : record.configuration;
    }

    @Override
    public IBinder front() {
        List<ActivityRecord> visible = Lifecycle.visible;
        return visible.isEmpty() || visible.get(0).foreign != null ? null : visible.get(0).token;
    }
}
