package droidsweep.host.web;

import android.os.Build;
import android.util.Log;
import android.webkit.JavascriptInterface;
import droidsweep.host.loading.AppLoader;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.ProcessExit;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** The objects of addJavascriptInterface. A page gets their methods' names, and its calls arrive as JSON. */
public final class Bridge {
    private final Map<String, Object> objects = new ConcurrentSkipListMap<>();

    void add(String name, Object object) {
        if (name != null && object != null) objects.put(name, object);
    }

    void remove(String name) {
        if (name != null) objects.remove(name);
    }

    /** As {"object": ["method", ...]}. */
    public String names() {
        Map<String, List<String>> names = new ConcurrentSkipListMap<>();
        objects.forEach((name, object) ->
                names.put(name, methods(object).stream().map(Method::getName).toList()));
        return new JSONObject(names).toString();
    }

    /**
     * Takes [object, method, [arguments]], and gives {"value": ...} or {"error": ...}. As on a phone, what the method
     * throws becomes an error of the script, and does not end the app. A device limit does, so that it is reported.
     */
    public String call(String json) {
        ClassLoader engine = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(AppLoader.current());
        try {
            JSONArray call = new JSONArray(json);
            Object object = objects.get(call.getString(0));
            JSONArray given = call.getJSONArray(2);
            for (Method method : object == null ? List.<Method>of() : methods(object)) {
                if (!method.getName().equals(call.getString(1)) || method.getParameterCount() != given.length())
                    continue;
                Object[] arguments = new Object[given.length()];
                Arrays.setAll(arguments, i -> convert(given, i, method.getParameterTypes()[i]));
                method.setAccessible(true);
                Object value = method.invoke(object, arguments);
                boolean isPlain = value instanceof String || value instanceof Number || value instanceof Boolean;
                return new JSONObject().put("value", isPlain ? value : null).toString();
            }
            return "{\"error\":\"Method not found\"}";
        } catch (InvocationTargetException failed) {
            if (failed.getCause() instanceof ProcessExit.Killed killed) throw killed;
            if (String.valueOf(failed.getCause().getMessage()).contains(DeviceLimit.PREFIX)) {
                ProcessExit.crash(Thread.currentThread(), failed.getCause());
                throw new ProcessExit.Killed();
            }
            Log.w("System.err", "", failed.getCause());
            return "{\"error\":\"Java exception was raised during method invocation\"}";
        } catch (JSONException | IllegalAccessException unusable) {
            return "{\"error\":\"Java bridge method can't be invoked\"}";
        } finally {
            Thread.currentThread().setContextClassLoader(engine);
        }
    }

    private static List<Method> methods(Object object) {
        boolean needsMark = InstalledApp.targetSdk() >= Build.VERSION_CODES.JELLY_BEAN_MR1;
        return Arrays.stream(object.getClass().getMethods())
                .filter(method -> needsMark
                        ? method.isAnnotationPresent(JavascriptInterface.class)
                        : method.getDeclaringClass() != Object.class)
                .sorted(Comparator.comparing(Method::toString))
                .toList();
    }

    private static Object convert(JSONArray values, int at, Class<?> type) {
        Object value = values.opt(at);
        if (type == String.class) return values.isNull(at) ? null : isObject(value) ? "undefined" : value.toString();
        if (type == boolean.class) return Boolean.TRUE.equals(value);
        if (type.isArray() && value instanceof JSONArray items) {
            Object array = Array.newInstance(type.getComponentType(), items.length());
            for (int i = 0; i < items.length(); i++) Array.set(array, i, convert(items, i, type.getComponentType()));
            return array;
        }
        Number number = value instanceof Number given ? given : 0;
        if (type == int.class) return number.intValue();
        if (type == long.class) return number.longValue();
        if (type == double.class) return number.doubleValue();
        if (type == float.class) return number.floatValue();
        if (type == short.class) return number.shortValue();
        if (type == byte.class) return number.byteValue();
        if (type == char.class) return (char) number.intValue();
        return null;
    }

    private static boolean isObject(Object value) {
        return value instanceof JSONObject || value instanceof JSONArray;
    }
}
