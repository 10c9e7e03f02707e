package droidsweep.host.art;

import droidsweep.host.loading.AppLoader;
import droidsweep.host.loading.Filter;
import droidsweep.host.loading.Reroute;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Set;

/** Reflection as on ART: no modules, and members in the order of the dex. HotSpot's order changes between runs. */
public final class Reflection {
    private static final int CLASS_VALUE_SINCE = 34;
    private static final Set<String> ROBOLECTRICS = Set.of("__robo_data__", "__constructor__", "__staticInitializer__");
    private static final Comparator<Executable> BY_NAME = Comparator.comparing(Executable::getName)
            .thenComparing(member ->
                    member instanceof Method method ? method.getReturnType().descriptorString() : "")
            .thenComparing(
                    member -> Arrays.stream(member.getParameterTypes())
                            .map(Class::descriptorString)
                            .toArray(String[]::new),
                    Arrays::compare);

    private Reflection() {}

    static void openJdk() {
        try {
            Object access = Class.forName("jdk.internal.access.SharedSecrets")
                    .getMethod("getJavaLangAccess")
                    .invoke(null);
            Method open = Class.forName("jdk.internal.access.JavaLangAccess")
                    .getMethod("addOpensToAllUnnamed", Module.class, String.class);
            for (Module module : ModuleLayer.boot().modules()) {
                if (!module.getName().startsWith("java.")) continue;
                for (String name : module.getPackages()) open.invoke(access, module, name);
            }
        } catch (ReflectiveOperationException closed) {
            throw new IllegalStateException("the JVM must open java.base/jdk.internal.access", closed);
        }
    }

    @Filter("java.lang.Class.forName")
    public static String refuseAbsent(String name) throws ClassNotFoundException {
        // Kotlin's libraries use ClassValue if they find it, but R8 gutted their subclass if the app's SDK had none.
        boolean tooNew = name.equals("java.lang.ClassValue") && !Art.behavesAs(CLASS_VALUE_SINCE);
        if (tooNew || AppLoader.current().isPlaceholder(name)) throw new ClassNotFoundException(name);
        return name;
    }

    @Reroute(Class.class)
    public static Method[] getDeclaredMethods(Class<?> type) {
        return Arrays.stream(type.getDeclaredMethods())
                .filter(Reflection::isOnPhones)
                .filter(method -> !method.isSynthetic() || !method.getName().equals("hashCode")) // added for Identities
                .sorted(Comparator.comparing(Reflection::isVirtual).thenComparing(BY_NAME))
                .toArray(Method[]::new);
    }

    @Reroute(Class.class)
    public static Method[] getMethods(Class<?> type) {
        return Arrays.stream(type.getMethods())
                .filter(Reflection::isOnPhones)
                .sorted(BY_NAME)
                .toArray(Method[]::new);
    }

    @Reroute(Class.class)
    public static Field[] getDeclaredFields(Class<?> type) {
        return Arrays.stream(type.getDeclaredFields())
                .filter(Reflection::isOnPhones)
                .toArray(Field[]::new);
    }

    @Reroute(Class.class)
    public static Field[] getFields(Class<?> type) {
        return Arrays.stream(type.getFields()).filter(Reflection::isOnPhones).toArray(Field[]::new);
    }

    @Reroute(Class.class)
    public static Constructor<?>[] getDeclaredConstructors(Class<?> type) {
        return sorted(type.getDeclaredConstructors(), BY_NAME);
    }

    @Reroute(Class.class)
    public static Constructor<?>[] getConstructors(Class<?> type) {
        return sorted(type.getConstructors(), BY_NAME);
    }

    /** False for the members that Robolectric adds to the framework's classes. */
    private static boolean isOnPhones(Member member) {
        return !member.getName().startsWith("$$robo$") && !ROBOLECTRICS.contains(member.getName());
    }

    private static boolean isVirtual(Executable method) {
        return (method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0;
    }

    private static <T> T[] sorted(T[] members, Comparator<? super T> order) {
        Arrays.sort(members, order);
        return members;
    }
}
