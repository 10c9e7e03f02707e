package droidsweep.host.threads;

import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.time.Clock;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** One thread of the app, as the {@link Scheduler} sees it. */
final class Worker {
    enum Phase {
        RUNNING,
        PARKED,
        READY
    }

    /** A thread that swallows the end of its process this often is frozen instead. */
    private static final int MAX_UNWINDS = 20;

    private static final MethodHandle INTERRUPT = findInterrupt();

    final Thread thread;
    final long order;
    volatile Phase phase = Phase.RUNNING;
    volatile long deadline = Clock.NEVER;
    /** Its process has ended. */
    volatile boolean gone;
    /** It computes or does real I/O for so long that nobody waits for it, until it next yields. */
    volatile boolean detached;

    boolean begun;

    private boolean permit;
    private boolean inMonitor;
    private boolean timedOut;
    private int unwinds;

    Worker(Thread thread, long order) {
        this.thread = thread;
        this.order = order;
    }

    /** Like LockSupport.park, but the thread goes on only when it is given a turn. Returns whether it was unparked. */
    synchronized boolean park(long until) {
        checkAlive();
        if (!permit && !thread.isInterrupted()) {
            deadline = until;
            awaitTurn(Phase.PARKED);
        }
        return takePermit();
    }

    synchronized void unpark() {
        permit = true;
        if (phase == Phase.PARKED) phase = Phase.READY;
    }

    synchronized boolean takePermit() {
        boolean had = permit;
        permit = false;
        return had;
    }

    synchronized void yieldTurn() {
        checkAlive();
        awaitTurn(Phase.READY);
    }

    /** Object.wait with a virtual deadline. Time-outs arrive as interrupts, which need nobody to hold the monitor. */
    void await(Object monitor, long until) throws InterruptedException {
        enterMonitor(until);
        try {
            monitor.wait();
        } catch (InterruptedException interrupted) {
            if (!timedOut && !gone) throw interrupted;
        } finally {
            leaveMonitor();
        }
    }

    @SuppressWarnings("deprecation") // threadId() came after JDK 17
    boolean hasId(long id) {
        return thread.getId() == id;
    }

    boolean wantsTurn() {
        return phase == Phase.READY || deadline <= Clock.now();
    }

    synchronized void giveTurn() {
        deadline = Clock.NEVER;
        if (inMonitor) {
            timedOut = true;
            interrupt();
        } else {
            phase = Phase.RUNNING;
            notifyAll();
        }
    }

    void end() {
        gone = true;
        giveTurn();
        interrupt();
    }

    synchronized void checkAlive() {
        if (!gone) return;
        if (++unwinds <= MAX_UNWINDS) throw new ProcessExit.Killed();
        while (true) {
            try {
                wait();
            } catch (InterruptedException ignored) {
                // Nothing of the old process may run again.
            }
        }
    }

    /** Thread's own method: the app's subclass may override it. */
    private void interrupt() {
        try {
            INTERRUPT.invokeExact(thread);
        } catch (Throwable thrown) {
            throw Reflect.rethrow(thrown);
        }
    }

    private static MethodHandle findInterrupt() {
        try {
            return MethodHandles.privateLookupIn(Thread.class, MethodHandles.lookup())
                    .findSpecial(Thread.class, "interrupt", MethodType.methodType(void.class), Thread.class);
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError("java.lang is not open", missing);
        }
    }

    private synchronized void enterMonitor(long until) {
        checkAlive();
        inMonitor = true;
        detached = false;
        deadline = until;
    }

    private synchronized void leaveMonitor() {
        if (timedOut) Thread.interrupted();
        inMonitor = timedOut = false;
        deadline = Clock.NEVER;
        checkAlive();
    }

    private void awaitTurn(Phase waiting) {
        boolean interrupted = false;
        phase = waiting;
        detached = false;
        IdleWaiter.signal();
        while (phase != Phase.RUNNING) {
            try {
                wait();
            } catch (InterruptedException wokenEarly) {
                interrupted = true;
                if (phase == Phase.PARKED) phase = Phase.READY;
            }
        }
        checkAlive();
        if (interrupted) interrupt();
    }
}
