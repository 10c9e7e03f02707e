package droidsweep.host.system.network;

import droidsweep.host.actions.Actions;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.time.Clock;
import droidsweep.host.time.Timers;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** Makes a thread wait for its answer in virtual time, so that answers arrive in the same order on every run. */
final class Arrivals {
    /** Longer than a frame, as on any real network, and short enough for a chain of requests to end within a step. */
    private static final long LATENCY_MS = 20;

    private static final Set<Thread> waiting = ConcurrentHashMap.newKeySet();
    private static volatile int releases;

    /** When one answer arrives. */
    record Arrival(long moment, int release) {
        boolean hasCome() {
            return Clock.now() >= moment || releases >= release;
        }
    }

    private Arrivals() {}

    static void install() {
        Actions.register("release-answers", request -> release());
        Events.PROCESS_END.add(waiting::clear);
    }

    static Arrival of(Gateway.Turn turn) {
        if (turn.releases()) Timers.after(2 * LATENCY_MS, Arrivals::release);
        return switch (turn.arrives()) {
            case "never" -> new Arrival(Clock.NEVER, Integer.MAX_VALUE);
            case "on-release" -> new Arrival(Clock.NEVER, releases + 1);
            default -> new Arrival(Clock.afterMillis(LATENCY_MS), Integer.MAX_VALUE);
        };
    }

    /** Ends as a read of the socket does: by its timeout or by its closing, and not by an interrupt. */
    static void await(Arrival arrival, Socket socket) throws IOException {
        long timeout = socket.getSoTimeout() == 0 ? Clock.NEVER : Clock.afterMillis(socket.getSoTimeout());
        long until = Math.min(arrival.moment(), timeout);
        boolean interrupted = false;
        waiting.add(Thread.currentThread());
        try {
            while (!arrival.hasCome()) {
                if (socket.isClosed()) throw PlatformExceptions.mark(new SocketException("Socket closed"));
                if (Clock.now() >= timeout) throw PlatformExceptions.mark(new SocketTimeoutException("Read timed out"));
                interrupted |= Thread.interrupted();
                if (until == Clock.NEVER) LockSupport.park();
                else LockSupport.parkNanos(until - Clock.now());
            }
        } finally {
            waiting.remove(Thread.currentThread());
            if (interrupted) Thread.currentThread().interrupt();
        }
    }

    /** Lets every waiting thread look again, as after a socket was closed. */
    static void wake() {
        waiting.forEach(LockSupport::unpark);
    }

    private static void release() {
        releases++;
        wake();
    }
}
