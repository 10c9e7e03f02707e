package droidsweep.host.system.network;

import droidsweep.host.loading.Reroute;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.permissions.Permissions;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.Security;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a phone checks before a connection or a look-up. The JDK's sockets and every HTTP client ask the proxy selector
 * first, so that is where the checks are. The sandbox, not this class, keeps the app off the network.
 */
public final class Sockets extends ProxySelector {
    private static final Pattern ADDRESS = Pattern.compile("[0-9.]+|.*:.*");

    /** Where every name leads while a recording answers. It is reserved for test networks. */
    private static final byte[] STAND_IN = {(byte) 198, 19, 0, 1};

    static void install() {
        Events.BOOT.add(() -> ProxySelector.setDefault(new Sockets()));
        if (Connectivity.HAS_HOSTS) Events.BOOT.add(Sockets::intercept);
        Arrivals.install();
    }

    /** Puts the {@link Gateway} below every HTTP client, at the two places where the JDK lets sockets be replaced. */
    @SuppressWarnings("deprecation") // its successor, a SocketFactory, reaches only those who ask it
    private static void intercept() {
        try {
            Socket.setSocketImplFactory(PlainSocket::new);
        } catch (IOException impossible) {
            throw Reflect.rethrow(impossible);
        }
        Security.insertProviderAt(new TlsProvider(), 1);
    }

    @Reroute(InetAddress.class)
    public static InetAddress getByName(String host) throws UnknownHostException {
        return getAllByName(host)[0];
    }

    @Reroute(InetAddress.class)
    public static InetAddress[] getAllByName(String host) throws UnknownHostException {
        if (host == null || host.isEmpty() || ADDRESS.matcher(host).matches()) return InetAddress.getAllByName(host);
        check(host);
        boolean isRecorded = Gateway.IS_RECORDED && !host.equals("localhost");
        return isRecorded
                ? new InetAddress[] {InetAddress.getByAddress(host, STAND_IN)}
                : InetAddress.getAllByName(host);
    }

    @Override
    public List<Proxy> select(URI uri) {
        // An app that merely asks for the proxy connects to nothing yet.
        boolean connecting = StackWalker.getInstance()
                .walk(frames -> frames.skip(1).findFirst())
                .map(caller -> caller.getClassName().matches("(java|sun)\\.net\\..*"))
                .orElse(false);
        if (connecting && uri.getHost() != null) check(uri.getHost());
        return List.of(Proxy.NO_PROXY);
    }

    @Override
    public void connectFailed(URI uri, SocketAddress proxy, IOException failure) {}

    static void check(String host) {
        dalvik.system.BlockGuard.getThreadPolicy().onNetwork();
        boolean named = !ADDRESS.matcher(host).matches();
        if (!Permissions.has("INTERNET")) {
            throw Reflect.rethrow(PlatformExceptions.mark(
                    named
                            ? new SecurityException("Permission denied (missing INTERNET permission?)")
                            : new SocketException("socket failed: EACCES (Permission denied)")));
        }
        // With no backend, loopback can only be the app itself.
        if (Connectivity.reachesHosts() || !Connectivity.HAS_HOSTS && host.matches("localhost|127\\..*")) return;
        throw Reflect.rethrow(unreachable(host));
    }

    /** What a phone throws when it is offline. */
    static IOException unreachable(String host) {
        return PlatformExceptions.mark(
                !ADDRESS.matcher(host).matches()
                        ? new UnknownHostException(
                                "Unable to resolve host \"" + host + "\": No address associated with hostname")
                        : new ConnectException("failed to connect to /" + host
                                + ": connect failed: ENETUNREACH (Network is unreachable)"));
    }
}
