package droidsweep.host.system.components;

import android.app.IServiceConnection;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ServiceInfo;
import android.os.Binder;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One of the app's services, and the token by which its process knows it. It outlives the process. */
final class ServiceRecord extends Binder {
    record Client(IServiceConnection connection, boolean keepsAlive) {}

    /** The clients that bound with equal intents, and so share one call of onBind. */
    static final class Binding {
        final Intent intent;
        final List<Client> clients = new ArrayList<>();
        /** The service has had onBind or onRebind, and no onUnbind since. */
        boolean open;

        boolean asked;
        boolean published;
        boolean wantsRebind;
        IBinder binder;

        Binding(Intent intent) {
            this.intent = intent;
        }
    }

    final ServiceInfo info;
    final Map<Intent.FilterComparison, Binding> bindings = new LinkedHashMap<>();
    /** By start id: the intents that come again if the process dies. */
    final TreeMap<Integer, Intent> unfinished = new TreeMap<>();

    boolean created;
    boolean started;
    boolean sticky;
    int lastStartId;
    /** Null unless it is in the foreground. */
    Integer notificationId;

    int foregroundType;
    /** The crash that awaits a service which was started for the foreground and has not gone there yet. */
    Runnable foregroundTimeout;

    ServiceRecord(ServiceInfo info) {
        this.info = info;
    }

    ComponentName name() {
        return new ComponentName(info.packageName, info.name);
    }

    Binding binding(Intent intent) {
        return bindings.get(new Intent.FilterComparison(intent));
    }

    boolean isNeeded() {
        return started
                || bindings.values().stream()
                        .flatMap(binding -> binding.clients.stream())
                        .anyMatch(Client::keepsAlive);
    }
}
