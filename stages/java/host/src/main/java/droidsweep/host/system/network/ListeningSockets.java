package droidsweep.host.system.network;

import droidsweep.host.loading.Reroute;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.ProcessExit;
import java.io.Closeable;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The app's listening sockets. They are closed when its process ends, to free the threads that block on them. */
public final class ListeningSockets {
    private static final Set<Closeable> open = ConcurrentHashMap.newKeySet();

    private ListeningSockets() {}

    static void install() {
        Events.PROCESS_END.add(() -> {
            open.forEach(ListeningSockets::close);
            open.clear();
        });
    }

    /** Whether the app itself listens there. */
    static boolean has(InetSocketAddress remote) {
        return !remote.isUnresolved()
                && remote.getAddress().isLoopbackAddress()
                && open.stream()
                        .anyMatch(
                                own -> own instanceof ServerSocket server && server.getLocalPort() == remote.getPort());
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
        if (ProcessExit.isOrphan()) throw new ProcessExit.Killed();
    }

    private static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException unclosable) {
            // Its thread then stays, and the JVM is replaced.
        }
    }
}
