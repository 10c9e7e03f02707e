package droidsweep.host.system.components;

import android.app.ActivityManager;
import android.app.PendingIntent;
import android.content.IIntentReceiver;
import android.content.IIntentSender;
import android.content.Intent;
import android.os.Bundle;
import android.os.IBinder;
import droidsweep.host.activity.Activities;
import droidsweep.host.activity.ActivityService;
import droidsweep.host.loading.AppLoader;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Parcels;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Pending intents, after Android's PendingIntentRecord. They outlive the app's process. */
public final class PendingIntents {
    private record Key(int kind, IBinder activity, String who, int code, Intent.FilterComparison intent, int flags) {}

    private static final class Sender extends IIntentSender.Stub {
        final Key key;
        final Intent[] intents;
        final String[] types;

        Sender(Key key, Intent[] intents, String[] types) {
            this.key = key;
            this.intents = intents;
            this.types = types;
        }

        @Override
        public void send(
                int code, Intent fill, String type, IBinder token, IIntentReceiver done, String needs, Bundle options) {
            PendingIntents.send(this, fill, done, null, null, -1);
        }
    }

    private static final int LOOK_UP_FLAGS =
            PendingIntent.FLAG_NO_CREATE | PendingIntent.FLAG_CANCEL_CURRENT | PendingIntent.FLAG_UPDATE_CURRENT;
    private static final Map<Key, Sender> senders = new ConcurrentHashMap<>();

    private PendingIntents() {}

    public static void install() {
        Patches.useRealCode("android.app.PendingIntent");
        Binders.activityManager()
                .on("getIntentSender getIntentSenderWithFeature", PendingIntents::get)
                .run("cancelIntentSender", call -> senders.values().remove(call.<Sender>arg(0)))
                .on(
                        "sendIntentSender",
                        call -> send(
                                (Sender) call.first(IIntentSender.class),
                                call.first(Intent.class),
                                call.first(IIntentReceiver.class),
                                null,
                                null,
                                -1))
                .on("getPackageForIntentSender", call -> InstalledApp.name())
                .on("getUidForIntentSender", call -> InstalledApp.UID)
                .on(
                        "isIntentSenderAnActivity",
                        call -> call.<Sender>arg(0).key.kind() == ActivityManager.INTENT_SENDER_ACTIVITY)
                .on("getInfoForIntentSender", call -> describe(call.<Sender>arg(0).key));
        ActivityService.taskManager()
                .on(
                        "startActivityIntentSender",
                        call -> send(call.arg(1), call.arg(3), null, call.arg(5), call.arg(6), call.arg(7)));
        Events.FORCE_STOP.add(senders::clear);
        Events.WIPE.add(senders::clear);
    }

    /** False if it has been cancelled. */
    public static boolean send(PendingIntent pending, Intent fill) {
        return send((Sender) pending.getTarget(), fill, null, null, null, -1) != ActivityManager.START_CANCELED;
    }

    private static Sender get(Call call) {
        Intent[] given = call.first(Intent[].class);
        Intent[] intents = given == null
                ? new Intent[] {new Intent()}
                : Stream.of(given).map(Parcels::copy).toArray(Intent[]::new);
        Intent last = intents[intents.length - 1];
        int flags = call.nth(int.class, 2);
        String who = call.nth(String.class, Framework.API >= 30 ? 2 : 1);
        Key key = new Key(
                call.arg(0),
                call.first(IBinder.class),
                who,
                call.nth(int.class, 1),
                new Intent.FilterComparison(last.cloneFilter()),
                flags & ~LOOK_UP_FLAGS);
        if ((flags & PendingIntent.FLAG_CANCEL_CURRENT) != 0) senders.remove(key);
        Sender known = senders.get(key);
        if (known != null && (flags & PendingIntent.FLAG_UPDATE_CURRENT) != 0) {
            known.intents[known.intents.length - 1] = last;
        }
        if (known != null || (flags & PendingIntent.FLAG_NO_CREATE) != 0) return known;
        String[] types = call.first(String[].class);
        senders.put(key, new Sender(key, intents, types == null ? new String[intents.length] : types));
        return senders.get(key);
    }

    private static int send(
            Sender sender, Intent fill, IIntentReceiver done, IBinder source, String who, int requestCode) {
        Key key = sender.key;
        if (senders.get(key) != sender) return ActivityManager.START_CANCELED;
        if ((key.flags() & PendingIntent.FLAG_ONE_SHOT) != 0) senders.remove(key);
        int last = sender.intents.length - 1;
        Intent intent = Parcels.copy(sender.intents[last]);
        if (fill != null && (key.flags() & PendingIntent.FLAG_IMMUTABLE) == 0) fillIn(intent, fill, key.flags());
        String type = sender.types[last];
        switch (key.kind()) {
            case ActivityManager.INTENT_SENDER_BROADCAST -> Broadcasts.send(intent, type, done);
            case ActivityManager.INTENT_SENDER_SERVICE -> Services.start(intent, type, false);
            case ActivityManager.INTENT_SENDER_FOREGROUND_SERVICE -> Services.start(intent, type, true);
            case ActivityManager.INTENT_SENDER_ACTIVITY -> {
                for (int i = 0; i < last; i++) Activities.start(sender.intents[i], sender.types[i]);
                Activities.start(intent, type, source, who, requestCode);
            }
            default -> Activities.sendResult(key.activity(), key.who(), key.code(), intent);
        }
        if (done != null && key.kind() != ActivityManager.INTENT_SENDER_BROADCAST) {
            Reflect.callByType(done, "performReceive", intent);
        }
        return ActivityManager.START_SUCCESS;
    }

    /** Merging unparcels the extras, which may hold the app's classes. */
    private static void fillIn(Intent intent, Intent fill, int flags) {
        intent.setExtrasClassLoader(AppLoader.current());
        intent.fillIn(fill, flags);
    }

    private static Object describe(Key key) {
        boolean immutable = (key.flags() & PendingIntent.FLAG_IMMUTABLE) != 0;
        return new ActivityManager.PendingIntentInfo(InstalledApp.name(), InstalledApp.UID, immutable, key.kind());
    }
}
