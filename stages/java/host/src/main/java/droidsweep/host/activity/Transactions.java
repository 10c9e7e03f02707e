package droidsweep.host.activity;

import android.app.IApplicationThread;
import android.app.servertransaction.ClientTransaction;
import android.content.pm.ActivityInfo;
import android.content.res.CompatibilityInfo;
import android.content.res.Configuration;
import android.os.IBinder;
import android.util.MergedConfiguration;
import android.window.ActivityWindowInfo;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.process.AppProcess;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Parcels;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.window.Display;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The system server's messages to the real ActivityThread. Their signatures differ by API level, so types match them.
 */
final class Transactions {
    private static final int PROCESS_STATE_TOP = 2;

    private Transactions() {}

    static void launch(ActivityRecord record, boolean resume) {
        record.configuration = Display.configuration();
        ActivityInfo info = new ActivityInfo(record.info);
        info.applicationInfo = InstalledApp.applicationInfo();
        Object launch = item(
                "LaunchActivityItem",
                record,
                Parcels.copy(record.intent),
                0,
                info,
                Display.configuration(),
                Display.configuration(),
                CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO,
                InstalledApp.name(),
                Parcels.copy(record.savedState),
                listOf(record.results, resume),
                listOf(record.newIntents, resume));
        send(record, launch, resume ? resumeItem(record) : pauseItem(record, false, true));
    }

    static void resume(ActivityRecord record) {
        deliverPending(record);
        send(record, null, resumeItem(record));
    }

    static void deliverPending(ActivityRecord record) {
        boolean resumed = record.state == ActivityRecord.State.RESUMED;
        if (!record.results.isEmpty()) {
            send(record, item("ActivityResultItem", record, ActivityRecord.take(record.results)), null);
        }
        if (!record.newIntents.isEmpty()) {
            // The flag means "resume afterwards" on later levels, and "pause afterwards" on 28.
            boolean flag = Framework.API >= 29 && resumed;
            send(record, item("NewIntentItem", record, ActivityRecord.take(record.newIntents), flag), null);
        }
    }

    static void pause(ActivityRecord record) {
        setTop(record, false);
        send(record, null, pauseItem(record, !record.finishing, false));
    }

    /** Makes a stopped activity visible under a translucent one. */
    static void show(ActivityRecord record) {
        if (Framework.API >= 30) send(record, null, item("StartActivityItem", record));
        else send(record, item("WindowVisibilityItem", record, true), null);
    }

    static void stop(ActivityRecord record) {
        send(record, null, item("StopActivityItem", record));
    }

    static void destroy(ActivityRecord record) {
        send(record, null, item("DestroyActivityItem", record, true));
    }

    static void setTop(ActivityRecord record, boolean top) {
        if (Framework.API >= 29) send(record, item("TopResumedActivityChangeItem", record, top), null);
    }

    static void relaunch(ActivityRecord record, int changes, boolean resume) {
        record.configuration = Display.configuration();
        Object relaunch = item(
                "ActivityRelaunchItem",
                record,
                listOf(record.results, resume),
                listOf(record.newIntents, resume),
                changes,
                new MergedConfiguration(record.configuration, record.configuration));
        send(record, relaunch, resume ? resumeItem(record) : pauseItem(record, false, true));
    }

    static void reconfigure(ActivityRecord record) {
        record.configuration = Display.configuration();
        send(record, item("ActivityConfigurationChangeItem", record, new Configuration(record.configuration)), null);
    }

    static void reconfigureProcess() {
        send(null, item("ConfigurationChangeItem", null, Display.configuration()), null);
    }

    private static Object resumeItem(ActivityRecord record) {
        return item("ResumeActivityItem", record, PROCESS_STATE_TOP, true);
    }

    private static Object pauseItem(ActivityRecord record, boolean userLeaving, boolean silent) {
        return item("PauseActivityItem", record, record.finishing, userLeaving, silent);
    }

    /** Never null, so that the two lists of an item keep their places. */
    private static List<?> listOf(List<?> pending, boolean deliver) {
        List<?> taken = deliver ? ActivityRecord.take(pending) : null;
        return taken == null ? new ArrayList<>() : taken;
    }

    private static Object item(String name, ActivityRecord record, Object... values) {
        List<Object> all = new ArrayList<>(Arrays.asList(values));
        if (record != null) all.add(record.token);
        if (Framework.API >= 35) all.add(new ActivityWindowInfo());
        return Reflect.callByType(Reflect.type("android.app.servertransaction." + name), "obtain", all.toArray());
    }

    private static void send(ActivityRecord record, Object callback, Object finalState) {
        IApplicationThread client = AppProcess.start();
        IBinder token = record == null ? null : record.token;
        ClientTransaction transaction = Reflect.callByType(ClientTransaction.class, "obtain", client, token);
        boolean bundled = Framework.API >= 35;
        if (callback != null) Reflect.call(transaction, bundled ? "addTransactionItem" : "addCallback", callback);
        if (finalState != null) {
            Reflect.call(transaction, bundled ? "addTransactionItem" : "setLifecycleStateRequest", finalState);
        }
        Reflect.call(transaction, "schedule");
    }
}
