package droidsweep.host.runtime;

import android.content.pm.ParceledListSlice;
import android.os.Binder;
import android.os.IBinder;
import android.os.IInterface;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The system server's side of the framework's binder interfaces. Handlers are found by method name and run on the
 * caller's thread; nothing is parcelled. A method with no handler returns null, 0, false or an empty collection.
 */
public final class Binders {
    private static final Map<String, Service> byName = new HashMap<>();

    private Binders() {}

    /** The service that ServiceManager knows by this name, made at first mention. It replaces Robolectric's. */
    public static Service service(String name, String interfaceName) {
        return byName.computeIfAbsent(name, key -> new Service(interfaceName));
    }

    public static Service activityManager() {
        return service("activity", "android.app.IActivityManager");
    }

    public static Service packageManager() {
        return service("package", "android.content.pm.IPackageManager");
    }

    static void install() {
        for (String lookUp : List.of("getService", "checkService")) {
            Patches.replace("android.os.ServiceManager#" + lookUp, call -> {
                Service service = byName.get(call.<String>arg(0));
                return service == null ? call.proceed() : service.binder();
            });
        }
    }

    /** An implementation of one binder interface. Make one directly for an interface that another service hands out. */
    public static final class Service implements InvocationHandler {
        private final String interfaceName;
        private final Map<String, Call.Handler> handlers = new HashMap<>();
        private IInterface proxy;
        private Binder binder;

        public Service(String interfaceName) {
            this.interfaceName = interfaceName;
        }

        /**
         * Answers the methods whose names are given, separated by spaces. A later handler goes in front of an earlier
         * one, which it reaches by {@link Call#proceed}.
         */
        public Service on(String methods, Call.Handler handler) {
            for (String method : methods.split(" ")) handlers.put(method, Call.chain(handlers.get(method), handler));
            return this;
        }

        public Service run(String methods, Call.Effect effect) {
            return on(methods, Call.of(effect));
        }

        @SuppressWarnings("unchecked") // the caller names the interface that the proxy implements
        public synchronized <T> T proxy() {
            if (proxy == null) {
                Class<?> type = Reflect.type(interfaceName);
                proxy = (IInterface) Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this);
                binder = new Binder();
                binder.attachInterface(proxy, interfaceName);
            }
            return (T) proxy;
        }

        public IBinder binder() {
            proxy();
            return binder;
        }

        @Override
        public Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
            String name = method.getName();
            if (name.equals("asBinder")) return binder;
            if (method.getDeclaringClass() == Object.class) {
                return name.equals("equals") ? self == arguments[0] : method.invoke(this);
            }
            Call.Handler handler = handlers.get(name);
            Object result = null;
            if (handler != null)
                result = handler.handle(new Call(null, method.getParameterTypes(), arguments, call -> null));
            return result == null ? emptyOf(method.getReturnType()) : result;
        }

        private static Object emptyOf(Class<?> type) {
            if (type == List.class) return new ArrayList<>();
            if (type == Map.class) return new HashMap<>();
            if (type == ParceledListSlice.class) return new ParceledListSlice<>(new ArrayList<>());
            return type.isArray() ? Array.newInstance(type.getComponentType(), 0) : Reflect.defaultOf(type);
        }
    }
}
