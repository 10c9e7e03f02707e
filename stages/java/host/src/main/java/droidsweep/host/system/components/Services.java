package droidsweep.host.system.components;

import android.app.ActivityManager;
import android.app.IServiceConnection;
import android.app.Service;
import android.app.ServiceStartArgs;
import android.content.ComponentName;
import android.content.Context;
import android.content.Intent;
import android.content.pm.ResolveInfo;
import android.content.pm.ServiceInfo;
import android.content.res.CompatibilityInfo;
import android.os.IBinder;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.packages.PackageService;
import droidsweep.host.process.AppProcess;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Parcels;
import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.components.ServiceRecord.Binding;
import droidsweep.host.system.components.ServiceRecord.Client;
import droidsweep.host.time.Timers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Started and bound services, after Android's ActiveServices. All of them run in the app's one process. */
public final class Services {
    private static final int PROCESS_STATE = 2;
    private static final int DONE_STARTING = 1;
    private static final long RESTART_MS = 1_000;

    private static final Map<String, ServiceRecord> records = new LinkedHashMap<>();

    private Services() {}

    public static void install() {
        Binders.activityManager()
                .on("startService", call -> start(call.first(Intent.class), call.arg(2), call.first(boolean.class)))
                .on("stopService", call -> stop(find(call.first(Intent.class), call.arg(2)), -1) ? 1 : 0)
                .on("stopServiceToken", call -> stop(call.arg(1), call.arg(2)))
                .on(
                        "bindService bindServiceInstance",
                        call -> bind(
                                        call.arg(2),
                                        call.arg(3),
                                        new Client(call.arg(4), (call.flags(5) & Context.BIND_AUTO_CREATE) != 0))
                                ? 1
                                : 0)
                .on("unbindService", call -> unbind(call.arg(0)))
                .run("publishService", call -> publish(call.arg(0), call.arg(1), call.arg(2)))
                .run("unbindFinished", call -> allowRebind(call.arg(0), call.arg(1)))
                .run("serviceDoneExecuting", call -> {
                    if (call.flags(1) == DONE_STARTING) noteStartResult(call.arg(0), call.arg(2), call.arg(3));
                })
                .on("peekService", call -> peek(call.arg(0), call.arg(1)))
                .on("getServices", call -> running());
        ForegroundServices.install();
        Events.PROCESS_END.add(Services::processEnded);
        Events.FORCE_STOP.add(records::clear);
        Events.WIPE.add(records::clear);
    }

    /** Null if the app has no such service. */
    public static synchronized ComponentName start(Intent intent, String type, boolean forForeground) {
        ServiceRecord record = find(intent, type);
        if (record == null) return null;
        if (forForeground) ForegroundServices.expect(record);
        record.started = true;
        create(record);
        sendStart(record, ++record.lastStartId, 0, Parcels.copy(intent).setComponent(record.name()));
        return record.name();
    }

    /** Binds on the system's behalf, and returns what unbinds; null if there is no such service. */
    public static Runnable bindForSystem(Intent intent, Consumer<IBinder> onConnected) {
        IServiceConnection connection = new IServiceConnection.Stub() {
            @Override
            public void connected(ComponentName service, IBinder binder, boolean dead) {
                if (binder != null) onConnected.accept(binder);
            }
        };
        boolean found = bind(intent, intent.getType(), new Client(connection, true));
        return found ? () -> unbind(connection) : null;
    }

    private static synchronized ServiceRecord find(Intent intent, String type) {
        List<ResolveInfo> matches = InstalledApp.resolve(InstalledApp.manifest().services, intent, type, 0);
        if (matches.isEmpty()) return null;
        ServiceInfo info = matches.get(0).serviceInfo;
        return records.computeIfAbsent(info.name, name -> new ServiceRecord(info));
    }

    private static void create(ServiceRecord record) {
        if (record.created) return;
        record.created = true;
        tell(
                "scheduleCreateService",
                record,
                new ServiceInfo(record.info),
                CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO,
                PROCESS_STATE);
        record.bindings.values().forEach(binding -> open(record, binding));
    }

    private static void sendStart(ServiceRecord record, int startId, int flags, Intent intent) {
        if (intent != null) record.unfinished.put(startId, intent);
        ServiceStartArgs start = new ServiceStartArgs(false, startId, flags, Parcels.copy(intent));
        tell("scheduleServiceArgs", record, PackageService.slice(List.of(start)));
    }

    private static synchronized void noteStartResult(ServiceRecord record, int startId, int result) {
        record.sticky = result == Service.START_STICKY;
        if (result != Service.START_REDELIVER_INTENT) record.unfinished.remove(startId);
    }

    /** A start id that is not negative stops the service only if it is the latest. */
    private static synchronized boolean stop(ServiceRecord record, int startId) {
        if (record == null || !record.created) return false;
        record.unfinished
                .headMap(startId < 0 ? Integer.MAX_VALUE : startId, true)
                .clear();
        if (startId >= 0 && startId != record.lastStartId) return false;
        record.started = false;
        destroyIfUnneeded(record);
        return true;
    }

    private static synchronized boolean bind(Intent intent, String type, Client client) {
        ServiceRecord record = find(intent, type);
        if (record == null) return false;
        Intent copy = Parcels.copy(intent);
        Binding binding = record.bindings.computeIfAbsent(new Intent.FilterComparison(copy), key -> new Binding(copy));
        binding.clients.add(client);
        if (client.keepsAlive()) create(record);
        if (binding.published) connect(client, record, binding.binder, false);
        if (record.created) open(record, binding);
        return true;
    }

    private static void open(ServiceRecord record, Binding binding) {
        if (binding.open || binding.clients.isEmpty() || binding.asked && !binding.wantsRebind) return;
        tell("scheduleBindService", record, Parcels.copy(binding.intent), binding.asked, PROCESS_STATE);
        binding.open = binding.asked = true;
        binding.wantsRebind = false;
    }

    private static synchronized void publish(ServiceRecord record, Intent intent, IBinder binder) {
        Binding binding = record.binding(intent);
        if (binding == null || !binding.asked || binding.published) return;
        binding.published = true;
        binding.binder = binder;
        for (Client client : List.copyOf(binding.clients)) connect(client, record, binder, false);
    }

    private static synchronized boolean unbind(IServiceConnection connection) {
        boolean found = false;
        for (ServiceRecord record : List.copyOf(records.values())) {
            for (Binding binding : record.bindings.values()) {
                found |= binding.clients.removeIf(client -> client.connection() == connection);
                if (binding.clients.isEmpty()) close(record, binding);
            }
            destroyIfUnneeded(record);
        }
        return found;
    }

    private static void close(ServiceRecord record, Binding binding) {
        if (binding.open) tell("scheduleUnbindService", record, Parcels.copy(binding.intent));
        binding.open = false;
    }

    private static synchronized void allowRebind(ServiceRecord record, Intent intent) {
        Binding binding = record.binding(intent);
        if (binding == null || !record.created) return;
        binding.wantsRebind = true;
        open(record, binding);
    }

    private static void destroyIfUnneeded(ServiceRecord record) {
        if (!record.created || record.isNeeded()) return;
        for (Binding binding : record.bindings.values()) {
            for (Client client : binding.clients) connect(client, record, null, true);
            close(record, binding);
        }
        ForegroundServices.destroyed(record);
        tell("scheduleStopService", record);
        record.created = false;
        // A later start gets a new token, so that this instance's late calls cannot stop its successor.
        records.remove(record.info.name);
    }

    private static synchronized IBinder peek(Intent intent, String type) {
        ServiceRecord record = find(intent, type);
        Binding binding = record == null ? null : record.binding(intent);
        return binding == null ? null : binding.binder;
    }

    private static synchronized List<ActivityManager.RunningServiceInfo> running() {
        List<ActivityManager.RunningServiceInfo> running = new ArrayList<>();
        for (ServiceRecord record : records.values()) {
            if (!record.created) continue;
            ActivityManager.RunningServiceInfo info = new ActivityManager.RunningServiceInfo();
            info.service = record.name();
            info.process = InstalledApp.name();
            info.pid = android.os.Process.myPid();
            info.uid = InstalledApp.UID;
            info.started = record.started;
            info.foreground = record.notificationId != null;
            running.add(info);
        }
        return running;
    }

    /** Departure: nothing restarts after a crash, so that one fault is one report. */
    private static synchronized void processEnded() {
        for (ServiceRecord record : records.values()) {
            ForegroundServices.leave(record, true);
            record.created = false;
            record.bindings.clear();
        }
        records.values()
                .removeIf(record ->
                        ProcessExit.isPending() || !record.started || !record.sticky && record.unfinished.isEmpty());
        for (ServiceRecord record : records.values()) Timers.after(RESTART_MS, () -> restart(record));
    }

    private static synchronized void restart(ServiceRecord record) {
        if (record.created || records.get(record.info.name) != record) return;
        create(record);
        if (record.unfinished.isEmpty()) sendStart(record, ++record.lastStartId, 0, null);
        new TreeMap<>(record.unfinished)
                .forEach((id, intent) -> sendStart(record, id, Service.START_FLAG_REDELIVERY, intent));
    }

    private static void connect(Client client, ServiceRecord record, IBinder binder, boolean dead) {
        Reflect.call(client.connection(), "connected", record.name(), binder, dead);
    }

    private static void tell(String message, Object... values) {
        Reflect.callByType(AppProcess.start(), message, values);
    }
}
