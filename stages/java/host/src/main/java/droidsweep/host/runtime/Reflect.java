package droidsweep.host.runtime;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reaches private members, and those that differ between API levels. A target that is a {@code Class} means its static
 * members. What the member throws is thrown as it is.
 */
public final class Reflect {
    private static final class ByName<T> extends ClassValue<Map<String, T>> {
        @Override
        protected Map<String, T> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    }

    private static final ByName<Optional<Field>> FIELDS = new ByName<>();
    private static final ByName<List<Method>> METHODS = new ByName<>();

    private Reflect() {}

    public static Class<?> type(String name) {
        Class<?> type = typeIfPresent(name);
        if (type == null) throw new NoClassDefFoundError(name);
        return type;
    }

    public static Class<?> typeIfPresent(String name) {
        try {
            return Class.forName(name, false, Reflect.class.getClassLoader());
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    public static boolean has(Object target, String field) {
        return findField(classOf(target), field) != null;
    }

    @SuppressWarnings("unchecked") // the caller knows the type of the member that it names
    public static <T> T get(Object target, String name) {
        try {
            return (T) field(classOf(target), name).get(target);
        } catch (IllegalAccessException denied) {
            throw rethrow(denied);
        }
    }

    public static void set(Object target, String name, Object value) {
        try {
            field(classOf(target), name).set(target, value);
        } catch (IllegalAccessException denied) {
            throw rethrow(denied);
        }
    }

    public static void setIfPresent(Object target, String name, Object value) {
        if (has(target, name)) set(target, name, value);
    }

    /** Calls the overload that takes these arguments. */
    public static <T> T call(Object target, String name, Object... arguments) {
        for (Method method : overloads(classOf(target), name)) {
            if (takes(method, arguments)) return invoke(method, target, arguments);
        }
        throw new NoSuchMethodError(classOf(target).getName() + "." + name);
    }

    /**
     * Calls the overload with the most parameters. Each takes the first unused value that fits its type, or else null,
     * 0 or false; values that fit nothing are dropped.
     */
    public static <T> T callByType(Object target, String name, Object... values) {
        Method method = overloads(classOf(target), name).get(0);
        return invoke(method, target, match(method, values));
    }

    /** Calls the constructor that takes these arguments. */
    @SuppressWarnings("unchecked") // the caller knows the type of the member that it names
    public static <T> T make(Class<?> type, Object... arguments) {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (!takes(constructor, arguments)) continue;
            constructor.setAccessible(true);
            try {
                return (T) constructor.newInstance(arguments);
            } catch (ReflectiveOperationException failed) {
                throw rethrow(failed);
            }
        }
        throw new NoSuchMethodError(type.getName() + ".<init>");
    }

    /** For a call that is made often, with {@link #invoke}. */
    public static Method method(Class<?> type, String name, int parameters) {
        return overloads(type, name).stream()
                .filter(method -> method.getParameterCount() == parameters)
                .findFirst()
                .orElseThrow(() -> new NoSuchMethodError(type.getName() + "." + name));
    }

    @SuppressWarnings("unchecked") // the caller knows the type of the member that it names
    public static <T> T invoke(Method method, Object target, Object... arguments) {
        try {
            return (T) method.invoke(target, arguments);
        } catch (ReflectiveOperationException failed) {
            throw rethrow(failed);
        }
    }

    /** Throws even a checked exception, unwrapped if reflection wrapped it. */
    @SuppressWarnings("unchecked") // the erased cast lets a checked exception pass
    public static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
        throw (T) (thrown instanceof InvocationTargetException ? thrown.getCause() : thrown);
    }

    public static Object defaultOf(Class<?> type) {
        return type.isPrimitive() && type != void.class ? Array.get(Array.newInstance(type, 1), 0) : null;
    }

    private static Object[] match(Executable callee, Object[] values) {
        List<Object> unused = new ArrayList<>(Arrays.asList(values));
        Class<?>[] types = callee.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            arguments[i] = defaultOf(types[i]);
            for (int j = 0; j < unused.size(); j++) {
                if (!boxed(types[i]).isInstance(unused.get(j))) continue;
                arguments[i] = unused.remove(j);
                break;
            }
        }
        return arguments;
    }

    private static Class<?> classOf(Object target) {
        return target instanceof Class<?> type ? type : target.getClass();
    }

    public static Field field(Class<?> type, String name) {
        Field field = findField(type, name);
        if (field == null) throw new NoSuchFieldError(type.getName() + "." + name);
        return field;
    }

    private static Field findField(Class<?> type, String name) {
        return FIELDS.get(type)
                .computeIfAbsent(name, key -> {
                    for (Class<?> owner = platformBase(type); owner != null; owner = owner.getSuperclass()) {
                        for (Field field : owner.getDeclaredFields()) {
                            if (!field.getName().equals(name)) continue;
                            field.setAccessible(true);
                            return Optional.of(field);
                        }
                    }
                    return Optional.empty();
                })
                .orElse(null);
    }

    /** Those with the most parameters first. */
    private static List<Method> overloads(Class<?> type, String name) {
        return METHODS.get(type).computeIfAbsent(name, key -> {
            List<Method> found = new ArrayList<>();
            for (Class<?> owner = platformBase(type); owner != null && found.isEmpty(); owner = owner.getSuperclass()) {
                for (Method method : owner.getDeclaredMethods()) {
                    if (method.getName().equals(name) && method.trySetAccessible()) found.add(method);
                }
            }
            if (found.isEmpty()) throw new NoSuchMethodError(type.getName() + "." + name);
            found.sort(Comparator.comparingInt(method -> -method.getParameterCount()));
            return found;
        });
    }

    private static boolean takes(Executable callee, Object[] arguments) {
        if (callee.getParameterCount() != arguments.length) return false;
        Class<?>[] types = callee.getParameterTypes();
        for (int i = 0; i < types.length; i++) {
            if (arguments[i] == null ? types[i].isPrimitive() : !boxed(types[i]).isInstance(arguments[i])) return false;
        }
        return true;
    }

    private static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? defaultOf(type).getClass() : type;
    }

    /** Skips the app's subclasses, whose members may have the same names, or types that cannot be loaded. */
    private static Class<?> platformBase(Class<?> type) {
        Class<?> base = type;
        ClassLoader host = Reflect.class.getClassLoader();
        while (base.getClassLoader() != null && base.getClassLoader() != host) base = base.getSuperclass();
        return base;
    }
}
