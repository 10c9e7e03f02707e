package droidsweep.host.loading;

import droidsweep.host.runtime.Reflect;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Initialises the classes of the warm loader, once in each process, as the JVM would once in its life (JLS 12.4.2). The
 * calls come from code that {@link StaticsRewriter} has rewritten. Only classes with an initialiser have a number.
 */
public final class Statics {
    private static final class Initialization {
        /** The scheduler knows this kind of lock, so a thread that waits for it gives up its turn. */
        final ReentrantLock lock = new ReentrantLock();

        boolean hasBegun;
        Throwable failure;
    }

    private static final Map<String, Integer> numbers = new ConcurrentHashMap<>();
    private static final Map<Integer, Initialization> begun = new ConcurrentHashMap<>();
    private static String[] names = {};
    private static boolean[] ready = {};
    private static MethodHandle[] initializers = {};
    private static ClassLoader loader;

    private Statics() {}

    /** Comes before a `new` of the class, and before the use of one of its static fields. */
    public static void use(int type) {
        if (!ready[type]) initialize(type);
    }

    /** Begins the class's static methods and constructors, which reflection may call too. */
    public static void enter(int type) {
        if (!ready[type]) initialize(type);
    }

    /** For what reflection reaches. It takes any class. */
    public static Class<?> initialized(Class<?> type) {
        for (Class<?> each = type; each != null && loader != null && each.getClassLoader() == loader; ) {
            Integer number = numbers.get(each.getName());
            if (number != null) use(number);
            each = number == null ? each.getSuperclass() : null;
        }
        return type;
    }

    public static Class<?> forName(String name, boolean initialize, ClassLoader from) throws ClassNotFoundException {
        Class<?> type = Class.forName(name, initialize, from);
        return initialize ? initialized(type) : type;
    }

    /** Whether the frame below this one was not yet entered, as the app sees it. */
    public static boolean isEntry(StackTraceElement frame) {
        return frame.getClassName().equals(Statics.class.getName())
                && frame.getMethodName().equals("enter");
    }

    static void allow(int classes) {
        numbers.clear();
        names = new String[classes];
        ready = new boolean[classes];
    }

    static synchronized int numberOf(String name) {
        int number = numbers.computeIfAbsent(name, unused -> numbers.size());
        names[number] = name;
        return number;
    }

    /** A process of this loader begins, in which no class is initialised. */
    static void begin(ClassLoader warm) {
        if (warm != loader) initializers = new MethodHandle[names.length];
        loader = warm;
        begun.clear();
        Arrays.fill(ready, false);
    }

    /** One of the methods that the rewriter adds. Unlike reflection, this loads no class that another member names. */
    static MethodHandle method(Class<?> type, String name) throws ReflectiveOperationException {
        return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
                .findStatic(type, name, MethodType.methodType(void.class));
    }

    private static void initialize(int type) {
        if (Thread.currentThread().getName().equals("Finalizer")) {
            throw new IllegalStateException(
                    "an ended process must not initialise " + names[type]); // The JVM ignores it.
        }
        Initialization state = begun.computeIfAbsent(type, unused -> new Initialization());
        state.lock.lock();
        try {
            if (state.failure != null) {
                throw Reflect.rethrow(
                        new NoClassDefFoundError("Could not initialize class " + names[type]).initCause(state.failure));
            }
            if (state.hasBegun) return;
            state.hasBegun = true;
            run(type, state);
            ready[type] = true;
        } finally {
            state.lock.unlock();
        }
    }

    private static void run(int number, Initialization state) {
        try {
            Class<?> type = Class.forName(names[number], false, loader);
            initialized(type.getSuperclass());
            if (initializers[number] == null) initializers[number] = method(type, StaticsRewriter.INITIALIZER);
            initializers[number].invokeExact();
        } catch (Throwable thrown) {
            // In HotSpot's words, so that the crash has the same signature warm and cold.
            String thread = Thread.currentThread().getName();
            state.failure = new ExceptionInInitializerError("Exception " + thrown + " [in thread \"" + thread + "\"]");
            state.failure.setStackTrace(thrown.getStackTrace());
            throw thrown instanceof Error error ? error : new ExceptionInInitializerError(thrown);
        }
    }
}
