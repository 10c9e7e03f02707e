package droidsweep.host.threads;

import droidsweep.host.loading.Statics;
import droidsweep.host.time.Clock;
import droidsweep.host.time.JdkHooks;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Hands the JDK's clock reads, waits and thread starts to the {@link Scheduler} when an app's thread makes them. */
public final class ThreadHooks extends JdkHooks {
    /** Work that may fail with one kind of checked exception. */
    public interface Work<T, E extends Exception> {
        T run() throws E;
    }

    private static final Set<Thread> onRealDate = ConcurrentHashMap.newKeySet();

    private ThreadHooks() {}

    /** Does work for which the JDK must know today's date, such as checking a real server's certificate. */
    public static <T, E extends Exception> T withRealDate(Work<T, E> work) throws E {
        boolean isOutermost = onRealDate.add(Thread.currentThread());
        try {
            return work.run();
        } finally {
            if (isOutermost) onRealDate.remove(Thread.currentThread());
        }
    }

    /** Makes the calling thread the app's main thread. Threads that it starts from now on are the app's. */
    public static void install() {
        if (JdkHooks.class.getClassLoader() != null) throw new IllegalStateException("these are not the JDK's hooks");
        Scheduler.adoptMainThread();
        JdkHooks.active = new ThreadHooks();
    }

    @Override
    protected long date() {
        boolean isReal = Scheduler.current() == null || onRealDate.contains(Thread.currentThread());
        return isReal ? super.date() : AppClock.currentTimeMillis();
    }

    @Override
    protected long ticks() {
        return Scheduler.current() == null ? super.ticks() : AppClock.nanoTime();
    }

    @Override
    protected void pause(long millis) throws InterruptedException {
        Scheduler.sleep(millis);
    }

    @Override
    protected void await(Object monitor, long millis) throws InterruptedException {
        Scheduler.await(monitor, millis);
    }

    @Override
    protected boolean parked(long nanos) {
        Worker worker = Scheduler.current();
        if (worker != null) Scheduler.park(worker, nanos == 0 ? Clock.NEVER : Clock.after(nanos));
        return worker != null;
    }

    @Override
    protected boolean unparked(Thread thread) {
        Worker worker = Scheduler.workerOf(thread);
        if (worker != null) worker.unpark();
        return worker != null;
    }

    @Override
    protected void starting(Thread thread) {
        Worker parent = Scheduler.current();
        if (parent == null || Scheduler.workerOf(thread) != null) return;
        parent.checkAlive();
        if (!thread.getClass().getName().equals("jdk.internal.misc.InnocuousThread")) Scheduler.adopt(thread);
    }

    @Override
    protected void using(Class<?> type) {
        Statics.initialized(type);
    }

    @Override
    protected void running() {
        Scheduler.awaitFirstTurn();
    }

    @Override
    protected void exiting() {
        Worker worker = Scheduler.current();
        if (worker == null) return;
        // Its joiners wake only after this, so the scheduler must still wait for the thread's true end.
        worker.detached = false;
        IdleWaiter.signal();
    }
}
