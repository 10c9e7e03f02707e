package droidsweep.host.system.google;

import android.content.ComponentName;
import android.content.Intent;
import android.os.IBinder;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Reflect;
import java.util.Map;
import java.util.function.Supplier;

/** Connects a client to its API. The binding to any other fails, which a client reports as API_UNAVAILABLE. */
final class Broker {
    static final int SUCCESS = 0;

    private static final int GET_SERVICE = 46;
    private static final int ON_POST_INIT_COMPLETE = 1;
    private static final Map<String, Supplier<IBinder>> BY_ACTION = Map.of(
            "com.google.android.location.internal.GoogleLocationManagerService.START", FusedLocation::service,
            "com.google.android.gms.auth.api.signin.service.START", SignIn::service);

    private Broker() {}

    static void install() {
        Binders.activityManager().on("bindService bindServiceInstance", call -> {
            Intent intent = call.arg(2);
            Supplier<IBinder> api = BY_ACTION.get(String.valueOf(intent.getAction()));
            if (api == null || !PlayServices.PACKAGE.equals(intent.getPackage())) return call.proceed();
            Stub broker = new Stub("common.internal.IGmsServiceBroker")
                    .on(
                            GET_SERVICE,
                            in -> Stub.call(in.readStrongBinder(), ON_POST_INIT_COMPLETE, SUCCESS, api.get(), null));
            Reflect.call(
                    call.arg(4),
                    "connected",
                    new ComponentName(PlayServices.PACKAGE, intent.getAction()),
                    broker,
                    false);
            return 1;
        });
    }

    /** Takes one of CommonStatusCodes. */
    static SafeParcel status(int code) {
        return new SafeParcel(Map.of(1, code));
    }
}
