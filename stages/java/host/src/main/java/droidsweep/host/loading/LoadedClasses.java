package droidsweep.host.loading;

import droidsweep.host.runtime.Reflect;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** The classes of the warm loader, and what they hold of the process that has ended. */
final class LoadedClasses {
    /** What the JDK remembers about a class. Each may hold the old process's objects, such as enum constants. */
    private static final List<Field> CACHES = Stream.of(
                    "enumConstants", "enumConstantDirectory", "annotationData", "annotationType", "classValueMap")
            .map(name -> Reflect.field(Class.class, name))
            .toList();
    /** Its members keep their annotations. It is slow to make again, so it stays where they have none. */
    private static final Field MEMBERS = Reflect.field(Class.class, "reflectionData");

    private static final Object UNSAFE = Reflect.call(Reflect.type("jdk.internal.misc.Unsafe"), "getUnsafe");
    private static final Method IS_UNUSED = Reflect.method(UNSAFE.getClass(), "shouldBeInitialized", 1);

    private final Queue<Class<?>> all = new ConcurrentLinkedQueue<>();
    private final Queue<Class<?>> annotated = new ConcurrentLinkedQueue<>();
    /** Those with static fields that the JVM has not initialised. Clearing one would initialise its ancestors. */
    private final Queue<Class<?>> unused = new ConcurrentLinkedQueue<>();

    private final List<MethodHandle> clears = new ArrayList<>();

    void add(Class<?> type, Linker.Linked linked) {
        all.add(type);
        if (linked.hasAnnotatedMembers()) annotated.add(type);
        if (linked.hasStaticState()) unused.add(type);
    }

    void clear() {
        try {
            for (var types = unused.iterator(); types.hasNext(); ) {
                Class<?> type = types.next();
                if (Reflect.<Boolean>invoke(IS_UNUSED, UNSAFE, type)) continue;
                clears.add(Statics.method(type, StaticsRewriter.CLEAR));
                types.remove();
            }
            for (MethodHandle clear : clears) clear.invokeExact();
            for (Class<?> type : annotated) MEMBERS.set(type, null);
            for (Class<?> type : all) {
                for (Field cache : CACHES) cache.set(type, null);
            }
        } catch (Throwable thrown) {
            throw Reflect.rethrow(thrown);
        }
    }
}
