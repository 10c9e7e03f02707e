package droidsweep.host.system.google;

import android.os.Handler;
import android.os.IBinder;
import android.os.Parcel;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.permissions.Permissions;
import droidsweep.host.system.services.Hardware;
import java.util.List;
import java.util.Map;

/** The fused location provider. It offers no features, so clients of every age use these methods. */
final class FusedLocation {
    private static final List<Integer> GET_LAST_LOCATION = List.of(7, 21, 80);
    private static final int UPDATE_REQUEST = 59;
    private static final int CHECK_SETTINGS = 63;
    /** The first method of each kind of callback. */
    private static final int ON_RESULT = 1;

    private static final int FIELD_OPERATION = 1;
    private static final int FIELD_LISTENER = 3;
    private static final int FIELD_CALLBACK = 5;
    private static final int FIELD_ACKNOWLEDGEMENT = 6;
    private static final int OPERATION_REQUEST = 1;

    private FusedLocation() {}

    static IBinder service() {
        Stub service = new Stub("location.internal.IGoogleLocationManagerService");
        for (int code : GET_LAST_LOCATION) service.on(code, in -> checkPermission());
        return service.on(UPDATE_REQUEST, in -> update(SafeParcel.read(in))).on(CHECK_SETTINGS, in -> {
            SafeParcel.read(in);
            SafeParcel allOn = new SafeParcel(Map.of(1, true, 2, true, 4, true, 5, true));
            SafeParcel result = new SafeParcel(Map.of(1, Broker.status(Broker.SUCCESS), 2, allOn));
            return Stub.call(in.readStrongBinder(), ON_RESULT, result);
        });
    }

    static Object checkPermission() {
        Permissions.enforce("the location", "ACCESS_FINE_LOCATION", "ACCESS_COARSE_LOCATION");
        return null;
    }

    /** A client drops the fix itself if the app has removed its listener by then. */
    private static Object update(Map<Integer, Parcel> request) {
        Parcel operation = request.get(FIELD_OPERATION);
        if (operation == null || operation.readInt() == OPERATION_REQUEST) {
            checkPermission();
            Runnable deliver = () -> {
                Stub.call(binder(request, FIELD_LISTENER), ON_RESULT, Hardware.fix());
                Stub.call(
                        binder(request, FIELD_CALLBACK), ON_RESULT, new SafeParcel(Map.of(1, List.of(Hardware.fix()))));
            };
            new Handler(Callbacks.binderLooper()).postDelayed(deliver, Hardware.FIX_MS);
        }
        SafeParcel done = new SafeParcel(Map.of(1, Broker.status(Broker.SUCCESS)));
        return Stub.call(binder(request, FIELD_ACKNOWLEDGEMENT), ON_RESULT, done);
    }

    private static IBinder binder(Map<Integer, Parcel> fields, int number) {
        return fields.containsKey(number) ? fields.get(number).readStrongBinder() : null;
    }
}
