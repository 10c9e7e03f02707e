package droidsweep.host.system.network;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.KeyManagementException;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.Security;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/** Comes before the JDK's provider of TLS, and differs from it only in making each client socket a {@link SecureSocket}. */
final class TlsProvider extends Provider {
    private static final long serialVersionUID = 1;

    TlsProvider() {
        super("AndroidTLS", "1.0", "The JDK's TLS, with the plain bytes in view");
    }

    @Override
    public Service getService(String type, String algorithm) {
        if (!type.equals("SSLContext")) return null;
        Provider jdk = Security.getProvider("SunJSSE");
        if (jdk.getService(type, algorithm) == null) return null;
        return new Service(this, type, algorithm, Context.class.getName(), null, null) {
            @Override
            public Object newInstance(Object parameter) throws NoSuchAlgorithmException {
                return new Context(SSLContext.getInstance(algorithm, jdk));
            }
        };
    }

    private static final class Context extends SSLContextSpi {
        private final SSLContext real;

        Context(SSLContext real) {
            this.real = real;
        }

        @Override
        protected SSLSocketFactory engineGetSocketFactory() {
            return new Factory(real.getSocketFactory());
        }

        @Override
        protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random)
                throws KeyManagementException {
            real.init(keys, trust, random);
        }

        @Override
        protected SSLServerSocketFactory engineGetServerSocketFactory() {
            return real.getServerSocketFactory();
        }

        @Override
        protected SSLEngine engineCreateSSLEngine() {
            return real.createSSLEngine();
        }

        @Override
        protected SSLEngine engineCreateSSLEngine(String host, int port) {
            return real.createSSLEngine(host, port);
        }

        @Override
        protected SSLSessionContext engineGetServerSessionContext() {
            return real.getServerSessionContext();
        }

        @Override
        protected SSLSessionContext engineGetClientSessionContext() {
            return real.getClientSessionContext();
        }

        @Override
        protected SSLParameters engineGetDefaultSSLParameters() {
            return real.getDefaultSSLParameters();
        }

        @Override
        protected SSLParameters engineGetSupportedSSLParameters() {
            return real.getSupportedSSLParameters();
        }
    }

    private static final class Factory extends SSLSocketFactory {
        private final SSLSocketFactory real;

        Factory(SSLSocketFactory real) {
            this.real = real;
        }

        @Override
        public Socket createSocket() throws IOException {
            return new SecureSocket(real, new Socket(), null, true);
        }

        @Override
        public Socket createSocket(Socket plain, String host, int port, boolean closesPlain) throws IOException {
            return new SecureSocket(real, plain, host, closesPlain);
        }

        @Override
        public Socket createSocket(String host, int port) throws IOException {
            return connected(new InetSocketAddress(host, port));
        }

        @Override
        public Socket createSocket(InetAddress address, int port) throws IOException {
            return connected(new InetSocketAddress(address, port));
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
            return createSocket(host, port);
        }

        @Override
        public Socket createSocket(InetAddress address, int port, InetAddress local, int localPort) throws IOException {
            return createSocket(address, port);
        }

        @Override
        public String[] getDefaultCipherSuites() {
            return real.getDefaultCipherSuites();
        }

        @Override
        public String[] getSupportedCipherSuites() {
            return real.getSupportedCipherSuites();
        }

        private Socket connected(InetSocketAddress remote) throws IOException {
            Socket socket = createSocket();
            socket.connect(remote);
            return socket;
        }
    }
}
