package droidsweep.host.time;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.Instant;

/**
 * What the rewritten JDK calls. The boot loader defines this class, so it may name nothing but the JDK. The instance
 * methods here keep the JDK's behaviour, and the host's subclass changes it for the app's threads.
 */
public class JdkHooks {
    public static volatile JdkHooks active = new JdkHooks();

    public static long currentTimeMillis() {
        return active.date();
    }

    public static Instant currentInstant() {
        return Instant.ofEpochMilli(active.date());
    }

    public static long nanoTime() {
        return active.ticks();
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        active.pause(nanos > 0 ? millis + 1 : millis);
    }

    public static void wait(Object monitor, long millis) throws InterruptedException {
        active.await(monitor, millis);
    }

    public static void wait(Object monitor, long millis, int nanos) throws InterruptedException {
        active.await(monitor, nanos > 0 ? millis + 1 : millis);
    }

    /** Returns the nanoseconds for which the JDK should then really park: 0 for ever, or -1 not at all. */
    public static long park(boolean absolute, long time) {
        long nanos = absolute ? Math.min(time - active.date(), Long.MAX_VALUE / 1_000_000) * 1_000_000 : time;
        return nanos < 0 || absolute && nanos == 0 || active.parked(nanos) ? -1 : nanos;
    }

    /** Returns the thread that the JDK should then really unpark, or null. */
    public static Object unpark(Object thread) {
        return active.unparked((Thread) thread) ? null : thread;
    }

    public static void start(Thread thread) {
        active.starting(thread);
    }

    public static void run(Thread thread) {
        active.running();
    }

    public static void exit(Thread thread) {
        active.exiting();
    }

    public static void access(Field field) {
        if (Modifier.isStatic(field.getModifiers())) active.using(field.getDeclaringClass());
    }

    protected long date() {
        return System.currentTimeMillis();
    }

    protected long ticks() {
        return System.nanoTime();
    }

    protected void pause(long millis) throws InterruptedException {
        Thread.sleep(millis);
    }

    protected void await(Object monitor, long millis) throws InterruptedException {
        monitor.wait(millis);
    }

    protected boolean parked(long nanos) {
        return false;
    }

    protected boolean unparked(Thread thread) {
        return false;
    }

    protected void starting(Thread thread) {}

    /** Reflection is about to read or write one of its static fields. */
    protected void using(Class<?> type) {}

    protected void running() {}

    protected void exiting() {}
}
