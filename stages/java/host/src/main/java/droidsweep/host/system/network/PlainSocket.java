package droidsweep.host.system.network;

import droidsweep.host.runtime.Reflect;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.security.cert.Certificate;
import java.util.HashMap;
import java.util.Map;

/** What stands behind every client Socket, whichever library made it and whatever R8 has called that. */
final class PlainSocket extends SocketImpl {
    /** The JDK's own kind of socket. It is connected only if a real server is to answer. */
    private final Socket real;

    private final Map<Integer, Object> options = new HashMap<>(
            Map.of(TCP_NODELAY, false, SO_KEEPALIVE, false, SO_REUSEADDR, false, SO_OOBINLINE, false, IP_TOS, 0));
    private Connection connection;

    PlainSocket() {
        try {
            real = new Socket(Reflect.<SocketImpl>call(SocketImpl.class, "createPlatformSocketImpl", false)) {
                @Override
                public int getSoTimeout() {
                    return (Integer) options.getOrDefault(SO_TIMEOUT, 0);
                }
            };
        } catch (SocketException impossible) {
            throw Reflect.rethrow(impossible);
        }
    }

    @Override
    protected void connect(SocketAddress endpoint, int timeout) throws IOException {
        InetSocketAddress remote = (InetSocketAddress) endpoint;
        String host = remote.getHostString();
        Sockets.check(host);
        Connection.refuseRetry();
        boolean isReal = !Gateway.IS_RECORDED || ListeningSockets.has(remote);
        if (isReal) real.connect(remote, timeout);
        address = remote.isUnresolved() ? Sockets.getByName(host) : remote.getAddress();
        port = remote.getPort();
        localport = isReal ? real.getLocalPort() : 0;
        if (!ListeningSockets.has(remote)) {
            connection = new Connection(host, port, new Certificate[0], real, isReal ? real : null);
        }
    }

    @Override
    protected void connect(String host, int port) throws IOException {
        connect(new InetSocketAddress(host, port), 0);
    }

    @Override
    protected void connect(InetAddress address, int port) throws IOException {
        connect(new InetSocketAddress(address, port), 0);
    }

    @Override
    protected InputStream getInputStream() throws IOException {
        return connection == null ? real.getInputStream() : connection.input();
    }

    @Override
    protected OutputStream getOutputStream() throws IOException {
        return connection == null ? real.getOutputStream() : connection.output();
    }

    @Override
    protected int available() throws IOException {
        return getInputStream().available();
    }

    @Override
    protected void shutdownInput() throws IOException {
        if (real.isConnected()) real.shutdownInput();
    }

    @Override
    protected void shutdownOutput() throws IOException {
        if (connection != null) connection.finishWriting();
        if (real.isConnected()) real.shutdownOutput();
    }

    @Override
    protected void close() throws IOException {
        try (real) {
            if (connection != null) connection.finishWriting();
        } finally {
            Arrivals.wake();
        }
    }

    @Override
    public void setOption(int option, Object value) throws SocketException {
        options.put(option, value);
        if (option == SO_TIMEOUT && connection == null && !Gateway.IS_RECORDED) real.setSoTimeout((Integer) value);
    }

    @Override
    public Object getOption(int option) {
        return option == SO_BINDADDR ? real.getLocalAddress() : options.get(option);
    }

    @Override
    protected void create(boolean isStream) {}

    /** The local end is the sandbox's to choose. */
    @Override
    protected void bind(InetAddress host, int port) {}

    @Override
    protected void sendUrgentData(int data) throws IOException {
        real.sendUrgentData(data);
    }

    @Override
    protected void listen(int backlog) throws IOException {
        throw new SocketException("not a server socket");
    }

    @Override
    protected void accept(SocketImpl client) throws IOException {
        throw new SocketException("not a server socket");
    }
}
