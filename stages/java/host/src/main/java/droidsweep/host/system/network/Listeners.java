package droidsweep.host.system.network;

import droidsweep.host.loading.Reroute;
import droidsweep.host.process.Death;
import droidsweep.host.runtime.Events;
import droidsweep.host.threads.Scheduler;
import java.io.Closeable;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The sockets on which the app waits for a peer. They close with its process, as nothing else ends such a wait. */
public final class Listeners {
    private static final Set<Closeable> open = ConcurrentHashMap.newKeySet();

    private Listeners() {}

    static void install() {
        Events.PROCESS_END.add(() -> {
            open.forEach(Listeners::close);
            open.clear();
        });
    }

    @Reroute(ServerSocket.class)
    public static Socket accept(ServerSocket socket) throws IOException {
        checkAlive();
        open.add(socket);
        try {
            return socket.accept();
        } finally {
            checkAlive();
        }
    }

    @Reroute(DatagramSocket.class)
    public static void receive(DatagramSocket socket, DatagramPacket packet) throws IOException {
        checkAlive();
        open.add(socket);
        try {
            socket.receive(packet);
        } finally {
            checkAlive();
        }
    }

    private static void checkAlive() {
        if (Scheduler.isOrphan()) throw new Death.Gone();
    }

    private static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException unclosable) {
            // Its thread then stays, and the JVM is replaced.
        }
    }
}
