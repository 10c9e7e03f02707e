package droidsweep.host.system.components;

import android.content.IIntentReceiver;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.ActivityInfo;
import android.content.pm.ResolveInfo;
import android.content.res.CompatibilityInfo;
import android.os.Bundle;
import android.os.IBinder;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.process.AppProcess;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Parcels;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.permissions.Permissions;
import droidsweep.host.time.Timers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Registered and manifest receivers. Those that must report back are served one at a time, as on a phone. */
public final class Broadcasts {
    /** Either {@code receiver} or {@code declared} is null. */
    private record Target(IIntentReceiver receiver, ActivityInfo declared, IntentFilter filter, int priority) {}

    private static final class Broadcast {
        final Deque<Target> targets = new ArrayDeque<>();
        Intent intent;
        IIntentReceiver last;
        boolean ordered;
        int code;
        String data;
        Bundle extras;
    }

    private static final int PROCESS_STATE = 2;
    private static final long TIMEOUT_MS = 10_000;
    private static final Runnable TIMEOUT = Broadcasts::next;

    private static final List<Target> registered = new ArrayList<>();
    private static final Map<String, Intent> sticky = new LinkedHashMap<>();
    private static final Deque<Broadcast> queue = new ArrayDeque<>();
    /** The token with which the receiver that has its turn will report; null if none has. */
    private static IBinder awaited;

    private Broadcasts() {}

    public static void install() {
        // It unregisters what a destroyed component has left. On a phone, the threads that onDestroy woke come first.
        Patches.run("android.app.ContextImpl#scheduleFinalCleanup", call -> {
            Callbacks.onMainThread(1, () -> Reflect.call(call.self(), "performFinalCleanup", call.args()));
        });
        Binders.activityManager()
                .on(
                        "registerReceiver registerReceiverWithFeature",
                        call -> register(
                                call.first(IIntentReceiver.class),
                                call.first(IntentFilter.class),
                                call.nth(int.class, 1)))
                .run("unregisterReceiver", call -> unregister(call.arg(0)))
                .run("broadcastIntent broadcastIntentWithFeature", Broadcasts::sendForApp)
                .run(
                        "unbroadcastIntent",
                        call -> sticky.remove(call.first(Intent.class).getAction()))
                .run("finishReceiver", call -> finish(call.arg(0), call.arg(1), call.arg(2), call.arg(3), call.arg(4)));
        Events.PROCESS_END.add(() -> {
            registered.clear();
            queue.clear();
            awaited = null;
            Timers.cancel(TIMEOUT);
        });
        Events.WIPE.add(sticky::clear);
    }

    public static void send(Intent intent) {
        send(intent, intent.getType(), null);
    }

    /** {@code last} hears of it when all others have. */
    static void send(Intent intent, String type, IIntentReceiver last) {
        Broadcast broadcast = new Broadcast();
        broadcast.intent = Parcels.copy(intent);
        broadcast.last = last;
        dispatch(broadcast, type);
    }

    /** Keeps the intent for receivers that register later. */
    public static synchronized void stick(Intent intent) {
        sticky.put(intent.getAction(), intent);
    }

    private static void sendForApp(Call call) {
        int at = call.arg(1) instanceof Intent ? 1 : 2;
        Broadcast broadcast = new Broadcast();
        broadcast.intent = Parcels.copy(call.<Intent>arg(at));
        BroadcastRules.checkSender(broadcast.intent);
        broadcast.last = call.arg(at + 2);
        broadcast.code = call.arg(at + 3);
        broadcast.data = call.arg(at + 4);
        broadcast.extras = Parcels.copy(call.<Bundle>arg(at + 5));
        broadcast.ordered = call.first(boolean.class);
        if (call.<Boolean>arg(call.args().length - 2)) {
            Permissions.enforce("broadcastIntent() requesting a sticky broadcast", "BROADCAST_STICKY");
            stick(broadcast.intent);
        }
        dispatch(broadcast, call.arg(at + 1));
    }

    private static synchronized Intent register(IIntentReceiver receiver, IntentFilter filter, int flags) {
        if (receiver != null) BroadcastRules.checkRegistration(filter, flags);
        List<Intent> kept = sticky.values().stream()
                .filter(intent -> matches(filter, intent, intent.getType()))
                .toList();
        if (receiver != null) {
            registered.add(new Target(receiver, null, new IntentFilter(filter), filter.getPriority()));
            for (Intent intent : kept) {
                tell(
                        "scheduleRegisteredReceiver",
                        receiver,
                        Parcels.copy(intent),
                        0,
                        false,
                        true,
                        true,
                        0,
                        PROCESS_STATE);
            }
        }
        return kept.isEmpty() ? null : Parcels.copy(kept.get(0));
    }

    private static synchronized void unregister(IIntentReceiver receiver) {
        registered.removeIf(target -> target.receiver() == receiver);
    }

    private static synchronized void dispatch(Broadcast broadcast, String type) {
        Intent intent = broadcast.intent;
        boolean forApp = intent.getPackage() == null || intent.getPackage().equals(InstalledApp.name());
        List<Target> targets = new ArrayList<>();
        Set<IIntentReceiver> seen = new HashSet<>();
        for (Target target : forApp && intent.getComponent() == null ? registered : List.<Target>of()) {
            if (!matches(target.filter(), intent, type) || !seen.add(target.receiver())) continue;
            if (broadcast.ordered) targets.add(target);
            else deliver(broadcast, target.receiver(), false);
        }
        if (BroadcastRules.reachesManifest(intent)) {
            for (ResolveInfo match : InstalledApp.resolve(InstalledApp.manifest().receivers, intent, type, 0)) {
                targets.add(new Target(null, match.activityInfo, null, match.priority));
            }
        }
        targets.sort(Comparator.comparingInt(target -> -target.priority()));
        broadcast.targets.addAll(targets);
        queue.add(broadcast);
        if (awaited == null) next();
    }

    private static synchronized void next() {
        awaited = null;
        Timers.cancel(TIMEOUT);
        while (awaited == null && !queue.isEmpty()) {
            Broadcast broadcast = queue.peek();
            Target target = broadcast.targets.poll();
            if (target == null) {
                queue.remove();
                if (broadcast.last != null) deliver(broadcast, broadcast.last, false);
            } else if (target.declared() != null) {
                Intent intent =
                        Parcels.copy(broadcast.intent).setClassName(InstalledApp.name(), target.declared().name);
                tell(
                        "scheduleReceiver",
                        intent,
                        target.declared(),
                        CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO,
                        broadcast.code,
                        broadcast.data,
                        Parcels.copy(broadcast.extras),
                        broadcast.ordered,
                        0,
                        PROCESS_STATE);
                awaited = AppProcess.start().asBinder();
            } else if (registered.contains(target)) {
                deliver(broadcast, target.receiver(), true);
                awaited = (Framework.API >= 34 ? AppProcess.start() : target.receiver()).asBinder();
            }
        }
        if (awaited != null) Timers.after(TIMEOUT_MS, TIMEOUT);
    }

    private static synchronized void finish(IBinder token, int code, String data, Bundle extras, boolean abort) {
        if (token != awaited) return;
        Broadcast broadcast = queue.peek();
        if (broadcast.ordered) {
            broadcast.code = code;
            broadcast.data = data;
            broadcast.extras = Parcels.copy(extras);
            if (abort) broadcast.targets.clear();
        }
        next();
    }

    private static void deliver(Broadcast broadcast, IIntentReceiver receiver, boolean ordered) {
        tell(
                "scheduleRegisteredReceiver",
                receiver,
                Parcels.copy(broadcast.intent),
                broadcast.code,
                broadcast.data,
                Parcels.copy(broadcast.extras),
                ordered,
                false,
                !ordered,
                0,
                PROCESS_STATE);
    }

    private static boolean matches(IntentFilter filter, Intent intent, String type) {
        return intent.getAction() != null
                && filter.match(
                                intent.getAction(),
                                type,
                                intent.getScheme(),
                                intent.getData(),
                                intent.getCategories(),
                                "Broadcasts")
                        >= 0;
    }

    private static void tell(String message, Object... values) {
        Reflect.callByType(AppProcess.start(), message, values);
    }
}
