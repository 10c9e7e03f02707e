package droidsweep.host.threads;

import droidsweep.host.time.Clock;
import droidsweep.host.time.JdkHooks;

/** Hands the JDK's clock reads, waits and thread starts to the {@link Scheduler} when an app's thread makes them. */
public final class ThreadHooks extends JdkHooks {
    private ThreadHooks() {}

    /** Makes the calling thread the app's main thread. Threads that it starts from now on are the app's. */
    public static void install() {
        Scheduler.adoptMainThread();
        JdkHooks.active = new ThreadHooks();
    }

    @Override
    protected long date() {
        return Scheduler.current() == null ? super.date() : AppClock.currentTimeMillis();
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
