package droidsweep.host.system.network;

import android.content.Intent;
import android.net.ConnectivityManager;
import android.net.LinkProperties;
import android.net.Network;
import android.net.NetworkCapabilities;
import android.net.NetworkInfo;
import android.net.NetworkRequest;
import android.net.wifi.WifiManager;
import android.os.Message;
import android.os.Messenger;
import android.os.Parcelable;
import droidsweep.host.actions.Actions;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.ApiLevels;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.components.Broadcasts;
import droidsweep.host.system.permissions.Permissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One Wi-Fi network, which is on at a reset only if the confinement opens some host. */
@SuppressWarnings("deprecation") // apps still use this part of Android
public final class Connectivity {
    static final boolean HAS_HOSTS = Boolean.getBoolean("droidsweep.online");

    private static final int NETWORK_ID = 100;
    private static final List<Runnable> listeners = new ArrayList<>();
    private static final Map<NetworkRequest, Messenger> callbacks = Collections.synchronizedMap(new LinkedHashMap<>());
    private static volatile boolean enabled = HAS_HOSTS;
    private static int requests;

    private Connectivity() {}

    public static void install() {
        Patches.useRealCode(
                "android.net.ConnectivityManager", "android.net.NetworkInfo", "android.net.NetworkCapabilities");
        Patches.replace("android.net.ConnectivityThread#getInstanceLooper", call -> Callbacks.binderLooper());
        Binders.Service service = Binders.service("connectivity", "android.net.IConnectivityManager")
                .run("releaseNetworkRequest", call -> callbacks.remove(call.<NetworkRequest>arg(0)))
                .on(
                        "getRestrictBackgroundStatusByCaller",
                        call -> ConnectivityManager.RESTRICT_BACKGROUND_STATUS_DISABLED)
                .on("isNetworkSupported", call -> call.flags(0) <= ConnectivityManager.TYPE_WIFI)
                .on("listenForNetwork requestNetwork", Connectivity::listen);
        answer(
                service,
                "getActiveNetworkInfo getNetworkInfoForUid",
                call -> isConnected() ? info(ConnectivityManager.TYPE_WIFI) : null);
        answer(service, "getNetworkInfo", call -> info(call.arg(0)));
        answer(service, "getAllNetworkInfo", call -> new NetworkInfo[] {info(0), info(1)});
        answer(service, "getActiveNetwork", call -> isConnected() ? new Network(NETWORK_ID) : null);
        answer(service, "getAllNetworks", call -> isConnected() ? new Network[] {new Network(NETWORK_ID)} : null);
        answer(service, "getNetworkCapabilities", call -> isConnected() && call.arg(0) != null ? capabilities() : null);
        answer(
                service,
                "getLinkProperties",
                call -> isConnected() && call.arg(0) != null ? new LinkProperties() : null);
        Actions.register("set-network", request -> set(request.flag("connected")));
        Events.PROCESS_END.add(Connectivity::processEnded);
        Events.WIPE.add(() -> {
            enabled = HAS_HOSTS;
            announcements().forEach(Broadcasts::stick);
        });
        Sockets.install();
        ListeningSockets.install();
    }

    public static boolean isConnected() {
        return enabled;
    }

    /** With no host open, the network leads nowhere. */
    public static boolean reachesHosts() {
        return HAS_HOSTS && enabled;
    }

    public static void onChange(Runnable listener) {
        listeners.add(listener);
    }

    private static void answer(Binders.Service service, String methods, Call.Handler handler) {
        service.on(methods, call -> {
            Permissions.enforce("ConnectivityService", "ACCESS_NETWORK_STATE");
            return handler.handle(call);
        });
    }

    private static void set(boolean wanted) {
        boolean before = isConnected();
        enabled = wanted;
        if (isConnected() == before) return;
        for (Intent intent : announcements()) {
            Broadcasts.stick(intent);
            Broadcasts.send(intent);
        }
        new LinkedHashMap<>(callbacks).forEach(Connectivity::tell);
        listeners.forEach(Runnable::run);
    }

    private static NetworkRequest listen(Call call) {
        NetworkCapabilities wanted =
                Objects.requireNonNullElseGet(call.first(NetworkCapabilities.class), NetworkCapabilities::new);
        NetworkRequest request =
                new NetworkRequest(wanted, ConnectivityManager.TYPE_NONE, ++requests, NetworkRequest.Type.LISTEN);
        if (wanted.getTransportTypes().length > 0 && !wanted.hasTransport(NetworkCapabilities.TRANSPORT_WIFI)) {
            return request;
        }
        Messenger messenger = call.first(Messenger.class);
        if (messenger == null) return request;
        callbacks.put(request, messenger);
        if (isConnected()) tell(request, messenger);
        return request;
    }

    private static void tell(NetworkRequest request, Messenger messenger) {
        Message message = Message.obtain();
        message.what =
                Reflect.<Integer>get(ConnectivityManager.class, isConnected() ? "CALLBACK_AVAILABLE" : "CALLBACK_LOST");
        for (Parcelable part : List.of(request, new Network(NETWORK_ID), capabilities(), new LinkProperties())) {
            message.getData().putParcelable(part.getClass().getSimpleName(), part);
        }
        Reflect.call(messenger, "send", message);
    }

    private static List<Intent> announcements() {
        int on = WifiManager.WIFI_STATE_ENABLED, off = WifiManager.WIFI_STATE_DISABLED;
        Intent radio = new Intent(WifiManager.WIFI_STATE_CHANGED_ACTION)
                .putExtra(WifiManager.EXTRA_WIFI_STATE, isConnected() ? on : off)
                .putExtra(WifiManager.EXTRA_PREVIOUS_WIFI_STATE, isConnected() ? off : on);
        Intent link = new Intent(WifiManager.NETWORK_STATE_CHANGED_ACTION)
                .putExtra(WifiManager.EXTRA_NETWORK_INFO, info(ConnectivityManager.TYPE_WIFI));
        return List.of(radio, link, connectivity());
    }

    private static Intent connectivity() {
        Intent intent = new Intent(ConnectivityManager.CONNECTIVITY_ACTION)
                .putExtra(ConnectivityManager.EXTRA_NETWORK_INFO, info(ConnectivityManager.TYPE_WIFI))
                .putExtra(ConnectivityManager.EXTRA_NETWORK_TYPE, ConnectivityManager.TYPE_WIFI);
        if (!isConnected()) intent.putExtra(ConnectivityManager.EXTRA_NO_CONNECTIVITY, true);
        return ApiLevels.both(24) ? intent.addFlags(Intent.FLAG_RECEIVER_REGISTERED_ONLY) : intent;
    }

    private static NetworkInfo info(int type) {
        boolean wifi = type == ConnectivityManager.TYPE_WIFI;
        NetworkInfo info = new NetworkInfo(type, 0, wifi ? "WIFI" : "MOBILE", "");
        boolean connected = wifi && isConnected();
        info.setDetailedState(
                connected ? NetworkInfo.DetailedState.CONNECTED : NetworkInfo.DetailedState.DISCONNECTED, null, null);
        info.setIsAvailable(connected);
        return info;
    }

    private static NetworkCapabilities capabilities() {
        return new NetworkCapabilities()
                .addTransportType(NetworkCapabilities.TRANSPORT_WIFI)
                .addCapability(NetworkCapabilities.NET_CAPABILITY_INTERNET)
                .addCapability(NetworkCapabilities.NET_CAPABILITY_VALIDATED)
                .addCapability(NetworkCapabilities.NET_CAPABILITY_NOT_METERED)
                .addCapability(NetworkCapabilities.NET_CAPABILITY_NOT_ROAMING);
    }

    private static void processEnded() {
        callbacks.clear();
        if (requests == 0) return;
        requests = 0;
        Reflect.set(ConnectivityManager.class, "sCallbackHandler", null);
        Reflect.<Map<?, ?>>get(ConnectivityManager.class, "sCallbacks").clear();
    }
}
