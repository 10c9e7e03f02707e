package droidsweep.host.system.components;

import android.app.Notification;
import android.app.Service;
import android.content.pm.ServiceInfo;
import droidsweep.host.process.AppProcess;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.ApiLevels;
import droidsweep.host.system.notices.Notifications;
import droidsweep.host.system.permissions.Permissions;
import droidsweep.host.time.Timers;
import java.util.List;

/** What Android demands of a foreground service, and the crashes with which it enforces that. */
final class ForegroundServices {
    private static final int DID_NOT_START = 1;
    private static final int BAD_NOTIFICATION = 2;
    /** By the bit of ServiceInfo.foregroundServiceType. */
    private static final List<String> TYPES = List.of(
            "DATA_SYNC",
            "MEDIA_PLAYBACK",
            "PHONE_CALL",
            "LOCATION",
            "CONNECTED_DEVICE",
            "MEDIA_PROJECTION",
            "CAMERA",
            "MICROPHONE",
            "HEALTH",
            "REMOTE_MESSAGING",
            "SYSTEM_EXEMPTED");

    private ForegroundServices() {}

    static void install() {
        Binders.activityManager()
                .run("setServiceForeground", call -> {
                    if (!(call.arg(1) instanceof ServiceRecord record) || !record.created) return;
                    int type = Framework.API >= 29 ? call.flags(5) : 0;
                    if (call.flags(2) == 0) leave(record, (call.flags(4) & Service.STOP_FOREGROUND_REMOVE) != 0);
                    else enter(record, call.arg(2), call.arg(3), type);
                })
                .on("getForegroundServiceType", call -> call.<ServiceRecord>arg(1).foregroundType);
    }

    static void expect(ServiceRecord record) {
        if (record.notificationId != null || record.foregroundTimeout != null || !ApiLevels.both(26)) return;
        record.foregroundTimeout = () -> crash(
                DID_NOT_START,
                "Context.startForegroundService() did not then call " + "Service.startForeground(): ServiceRecord{"
                        + record.name().flattenToShortString() + "}");
        Timers.after(Framework.API >= 31 ? 30_000 : 10_000, record.foregroundTimeout);
    }

    static void destroyed(ServiceRecord record) {
        if (record.foregroundTimeout != null) record.foregroundTimeout.run();
        leave(record, true);
    }

    static void leave(ServiceRecord record, boolean removeNotification) {
        if (!record.created || removeNotification) stopExpecting(record);
        if (record.notificationId != null && removeNotification) Notifications.cancel(null, record.notificationId);
        record.notificationId = null;
        record.foregroundType = 0;
    }

    private static void enter(ServiceRecord record, int id, Notification notification, int type) {
        if (notification == null) throw PlatformExceptions.mark(new IllegalArgumentException("null notification"));
        if (ApiLevels.both(28)) Permissions.enforce("startForeground", "FOREGROUND_SERVICE");
        if (Framework.API >= 29) record.foregroundType = checkType(record, type);
        stopExpecting(record);
        record.notificationId = id;
        // The system puts a notification of its own in the place of one that has no icon.
        if (notification.getSmallIcon() == null) return;
        if (Notifications.hasChannel(notification)) {
            notification.flags |= Notification.FLAG_FOREGROUND_SERVICE;
            Notifications.post(null, id, notification);
        } else if (ApiLevels.both(27)) {
            crash(BAD_NOTIFICATION, "Bad notification for startForeground: invalid channel for service notification");
        }
    }

    private static int checkType(ServiceRecord record, int asked) {
        int declared = record.info.getForegroundServiceType();
        int type = asked == ServiceInfo.FOREGROUND_SERVICE_TYPE_MANIFEST ? declared : asked;
        if ((type & declared) != type) {
            throw PlatformExceptions.mark(new IllegalArgumentException(String.format(
                    "foregroundServiceType 0x%08X is not a subset "
                            + "of foregroundServiceType attribute 0x%08X in service element of manifest file",
                    type, declared)));
        }
        if (!ApiLevels.both(34)) return type;
        if (type == 0) {
            throw PlatformExceptions.mark(Reflect.<RuntimeException>make(
                    Reflect.type("android.app.MissingForegroundServiceTypeException"), "Starting FGS without a type"));
        }
        for (int bit = 0; bit < TYPES.size(); bit++) {
            if ((type & 1 << bit) != 0) Permissions.enforce("Starting FGS", "FOREGROUND_SERVICE_" + TYPES.get(bit));
        }
        return type;
    }

    private static void stopExpecting(ServiceRecord record) {
        Timers.cancel(record.foregroundTimeout);
        record.foregroundTimeout = null;
    }

    private static void crash(int kind, String message) {
        Reflect.callByType(AppProcess.start(), "scheduleCrash", message, kind);
    }
}
