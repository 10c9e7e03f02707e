package droidsweep.host.system.google;

import android.os.Binder;
import android.os.IBinder;
import android.os.Parcel;
import android.os.RemoteException;
import droidsweep.host.runtime.Reflect;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Play services' side of one binder interface. The app holds the other side, under names that R8 may have changed, so
 * methods are known only by their transaction codes. One with no handler returns null, 0 or false.
 */
class Stub extends Binder {
    interface Handler {
        /** Returns what {@link SafeParcel#write} takes, or null. */
        Object handle(Parcel arguments);
    }

    private final Map<Integer, Handler> handlers = new HashMap<>();

    /** {@code name} follows "com.google.android.gms.". */
    Stub(String name) {
        attachInterface(null, PlayServices.PACKAGE + "." + name);
    }

    final Stub on(int code, Handler handler) {
        handlers.put(code, handler);
        return this;
    }

    /** A getter that returns what its setter was last given. */
    final Stub property(int setter, int getter, Object initial) {
        on(getter, arguments -> initial);
        return on(setter, arguments -> {
            Parcel value = SafeParcel.slice(arguments, arguments.dataAvail());
            on(getter, none -> value);
            return null;
        });
    }

    /** Tells the listener what a property's setter is given, if that is a boolean. */
    final Stub watch(int setter, Consumer<Boolean> listener) {
        Handler sets = handlers.get(setter);
        return on(setter, arguments -> {
            int start = arguments.dataPosition();
            listener.accept(arguments.readInt() != 0);
            arguments.setDataPosition(start);
            return sets.handle(arguments);
        });
    }

    @Override
    protected final boolean onTransact(int code, Parcel data, Parcel reply, int flags) {
        Handler handler = handlers.get(code);
        if (handler != null) data.enforceInterface(getInterfaceDescriptor());
        Object result = handler == null ? null : handler.handle(data);
        if (reply == null) return true;
        reply.writeInt(0); // no exception
        if (result != null) SafeParcel.write(reply, result);
        return true;
    }

    /** Calls one of the app's callbacks, if it gave one. */
    static Object call(IBinder callback, int code, Object... arguments) {
        ask(callback, code, arguments);
        return null;
    }

    /** The same, and says whether it returned true. */
    static boolean ask(IBinder callback, int code, Object... arguments) {
        if (callback == null) return false;
        Parcel data = Parcel.obtain();
        Parcel reply = Parcel.obtain();
        try {
            data.writeInterfaceToken(callback.getInterfaceDescriptor());
            SafeParcel.write(data, arguments);
            callback.transact(code, data, reply, 0);
            reply.readInt(); // no exception
            return reply.readInt() != 0;
        } catch (RemoteException impossible) {
            throw Reflect.<RuntimeException>rethrow(impossible);
        } finally {
            data.recycle();
            reply.recycle();
        }
    }
}
