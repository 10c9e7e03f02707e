package droidsweep.host.system.identity;

import android.accounts.Account;
import android.content.ISyncAdapter;
import android.content.Intent;
import android.content.SyncRequest;
import android.content.pm.ServiceInfo;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.PersistentState;
import droidsweep.host.system.components.Services;
import droidsweep.host.system.network.Connectivity;
import java.util.HashMap;
import java.util.Objects;

/** Sync settings, and the syncs that the app requests, which need the network. Departure: none runs periodically. */
final class Sync {
    private static final String ACTION = "android.content.SyncAdapter";
    private static final String MASTER = "master";
    private static final PersistentState<HashMap<String, Integer>> settings =
            new PersistentState<>("sync", HashMap::new);

    private Sync() {}

    static void install() {
        Patches.replace("android.content.AbstractThreadedSyncAdapter$ISyncAdapterImpl#isCallerSystem", call -> true);
        Binders.service("content", "android.content.IContentService")
                .on("getMasterSyncAutomatically getMasterSyncAutomaticallyAsUser", call -> get(MASTER, 1) == 1)
                .run(
                        "setMasterSyncAutomatically setMasterSyncAutomaticallyAsUser",
                        call -> set(MASTER, call.<Boolean>arg(0) ? 1 : 0))
                .on("getSyncAutomatically getSyncAutomaticallyAsUser", call -> get(key("automatic", call), 0) == 1)
                .run(
                        "setSyncAutomatically setSyncAutomaticallyAsUser",
                        call -> set(key("automatic", call), call.<Boolean>arg(2) ? 1 : 0))
                .on("getIsSyncable getIsSyncableAsUser", call -> get(key("syncable", call), -1))
                .run("setIsSyncable setIsSyncableAsUser", call -> set(key("syncable", call), call.arg(2)))
                .run("sync syncAsUser", call -> request(call.arg(0)));
    }

    private static void request(SyncRequest request) {
        if (!Connectivity.isConnected() || request.isPeriodic() || request.getAccount() == null) return;
        for (ServiceInfo service : AccountMetadata.services(ACTION)) {
            if (!Objects.equals(request.getProvider(), AccountMetadata.attribute(service, ACTION, "contentAuthority")))
                continue;
            Object progress = new Binders.Service("android.content.ISyncContext").proxy();
            Services.bindForSystem(
                    new Intent(ACTION).setClassName(service.packageName, service.name),
                    binder -> Reflect.call(
                            ISyncAdapter.Stub.asInterface(binder),
                            "startSync",
                            progress,
                            request.getProvider(),
                            request.getAccount(),
                            request.getBundle()));
        }
    }

    private static String key(String setting, Call call) {
        Account account = call.arg(0);
        return setting + " " + call.arg(1) + (account == null ? "" : " " + account.type + " " + account.name);
    }

    private static int get(String key, int otherwise) {
        return settings.get().getOrDefault(key, otherwise);
    }

    private static void set(String key, int value) {
        settings.change(all -> all.put(key, value));
    }
}
