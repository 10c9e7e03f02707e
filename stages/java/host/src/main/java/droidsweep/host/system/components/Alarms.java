package droidsweep.host.system.components;

import android.app.AlarmManager;
import android.app.IAlarmCompleteListener;
import android.app.IAlarmListener;
import android.app.PendingIntent;
import android.os.IBinder;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.ApiLevels;
import droidsweep.host.system.permissions.Permissions;
import droidsweep.host.threads.AppClock;
import droidsweep.host.time.Clock;
import droidsweep.host.time.Timers;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Alarms, on virtual time. An inexact one comes at the start of its window. */
public final class Alarms {
    private static final long MIN_FUTURE_MS = 5_000;
    private static final long MIN_INTERVAL_MS = 60_000;

    private static final class Alarm implements Runnable {
        PendingIntent operation;
        IAlarmListener listener;
        AlarmManager.AlarmClockInfo clock;
        long interval;
        long moment;

        void after(long millis) {
            moment = Clock.afterMillis(millis);
            Timers.after(millis, this);
        }

        @Override
        public void run() {
            boolean alive = operation != null && PendingIntents.send(operation, null);
            if (listener != null)
                Reflect.call(listener, "doAlarm", new IAlarmCompleteListener.Stub() {
                    @Override
                    public void alarmComplete(IBinder who) {}
                });
            if (alive && interval > 0) after(interval);
            else alarms.remove(this);
        }
    }

    private static final List<Alarm> alarms = new CopyOnWriteArrayList<>();

    private Alarms() {}

    public static void install() {
        Patches.useRealCode("android.app.AlarmManager");
        Binders.service("alarm", "android.app.IAlarmManager")
                .run("set", Alarms::set)
                .run("remove", call -> remove(call.arg(0), call.arg(1)))
                .run("removeAll", call -> removeIf(alarm -> true))
                .on("canScheduleExactAlarms hasScheduleExactAlarm", call -> mayBeExact())
                .on(
                        "getNextAlarmClock",
                        call -> alarms.stream()
                                .map(alarm -> alarm.clock)
                                .filter(Objects::nonNull)
                                .min(Comparator.comparingLong(AlarmManager.AlarmClockInfo::getTriggerTime))
                                .orElse(null));
        Events.PROCESS_END.add(() -> removeIf(alarm -> alarm.listener != null));
        Events.FORCE_STOP.add(() -> removeIf(alarm -> true));
        Events.WIPE.add(alarms::clear);
    }

    /** The moment of the first alarm that would outlive the process. */
    static long next() {
        return alarms.stream()
                .filter(alarm -> alarm.operation != null)
                .mapToLong(alarm -> alarm.moment)
                .min()
                .orElse(Clock.NEVER);
    }

    private static void set(Call call) {
        Alarm alarm = new Alarm();
        alarm.operation = call.arg(6);
        alarm.listener = call.arg(7);
        alarm.clock = call.arg(10);
        long interval = call.arg(4);
        alarm.interval = interval > 0 ? Math.max(interval, MIN_INTERVAL_MS) : 0;
        if (alarm.operation == null && alarm.listener == null) return;
        if (call.<Long>arg(3) == AlarmManager.WINDOW_EXACT && alarm.operation != null && !mayBeExact()) {
            throw PlatformExceptions.mark(
                    new SecurityException("Caller " + InstalledApp.name() + " needs to hold android.permission."
                            + "SCHEDULE_EXACT_ALARM or android.permission.USE_EXACT_ALARM to set exact alarms."));
        }
        remove(alarm.operation, alarm.listener);
        alarms.add(alarm);
        long now = call.flags(1) <= AlarmManager.RTC ? AppClock.currentTimeMillis() : AppClock.uptimeMillis();
        alarm.after(Math.max(call.<Long>arg(2) - now, MIN_FUTURE_MS));
    }

    private static boolean mayBeExact() {
        return !ApiLevels.both(31) || Permissions.has("SCHEDULE_EXACT_ALARM") || Permissions.has("USE_EXACT_ALARM");
    }

    private static void remove(PendingIntent operation, IAlarmListener listener) {
        removeIf(alarm ->
                operation != null ? operation.equals(alarm.operation) : listener != null && listener == alarm.listener);
    }

    private static void removeIf(Predicate<Alarm> ending) {
        alarms.stream().filter(ending).forEach(Timers::cancel);
        alarms.removeIf(ending);
    }
}
