package droidsweep.host.system.network;

import droidsweep.host.threads.ThreadHooks;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.HandshakeCompletedEvent;
import javax.net.ssl.HandshakeCompletedListener;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/**
 * A TLS socket whose plain bytes go through a {@link Connection}. With a real server the JDK makes the handshake, with
 * the app's own keys and trust. With a recording there is none, and the session shows the recorded certificates.
 */
final class SecureSocket extends SSLSocket {
    private static final String HTTP_1 = "http/1.1";

    private final SSLSocketFactory factory;
    private final Socket plain;
    private final boolean closesPlain;
    /** It only holds the settings, until the handshake replaces it with one that is connected. */
    private SSLSocket real;

    private final List<HandshakeCompletedListener> listeners = new ArrayList<>();
    private String host;
    private SSLSession session;
    private Connection connection;
    private volatile boolean isClosed;

    SecureSocket(SSLSocketFactory factory, Socket plain, String host, boolean closesPlain) throws IOException {
        this.factory = factory;
        this.plain = plain;
        this.host = host;
        this.closesPlain = closesPlain;
        real = (SSLSocket) factory.createSocket();
    }

    @Override
    public void startHandshake() throws IOException {
        if (connection != null) return;
        if (!isConnected() || isClosed()) throw new SocketException("Socket is closed, or not connected");
        if (host == null) host = ((InetSocketAddress) getRemoteSocketAddress()).getHostString();
        if (Gateway.IS_RECORDED) {
            session = RecordedSession.of(
                    host, getPort(), Gateway.certificates(Connection.origin("https", host, getPort())));
        } else {
            shakeHands();
        }
        connection =
                new Connection(host, getPort(), session.getPeerCertificates(), this, Gateway.IS_RECORDED ? null : real);
        listeners.forEach(listener -> listener.handshakeCompleted(new HandshakeCompletedEvent(this, session)));
    }

    private void shakeHands() throws IOException {
        SSLParameters parameters = real.getSSLParameters();
        if (List.of(parameters.getApplicationProtocols()).contains(HTTP_1)) {
            parameters.setApplicationProtocols(new String[] {HTTP_1});
        }
        real = (SSLSocket) factory.createSocket(plain, host, getPort(), false);
        real.setSSLParameters(parameters);
        session = ThreadHooks.withRealDate(() -> {
            real.startHandshake();
            return real.getSession();
        });
    }

    @Override
    public SSLSession getSession() {
        try {
            startHandshake();
            return session;
        } catch (IOException failed) {
            return RecordedSession.failed();
        }
    }

    @Override
    public InputStream getInputStream() throws IOException {
        startHandshake();
        return new FilterInputStream(connection.input()) {
            @Override
            public void close() throws IOException {
                SecureSocket.this.close();
            }
        };
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        startHandshake();
        return new FilterOutputStream(connection.output()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
            }

            @Override
            public void close() throws IOException {
                SecureSocket.this.close();
            }
        };
    }

    @Override
    public void close() throws IOException {
        try {
            if (connection != null && !isClosed()) connection.finishWriting();
        } finally {
            isClosed = true;
            if (closesPlain) plain.close();
            Arrivals.wake();
        }
    }

    @Override
    public boolean isClosed() {
        return isClosed || plain.isClosed();
    }

    @Override
    public void connect(SocketAddress endpoint, int timeout) throws IOException {
        plain.connect(endpoint, timeout);
        host = ((InetSocketAddress) endpoint).getHostString();
    }

    @Override
    public String getApplicationProtocol() {
        return Gateway.IS_RECORDED ? "" : real.getApplicationProtocol();
    }

    @Override
    public void addHandshakeCompletedListener(HandshakeCompletedListener listener) {
        listeners.add(listener);
    }

    @Override
    public void removeHandshakeCompletedListener(HandshakeCompletedListener listener) {
        listeners.remove(listener);
    }

    // The rest is the plain socket's.

    @Override
    public boolean isConnected() {
        return plain.isConnected();
    }

    @Override
    public InetAddress getInetAddress() {
        return plain.getInetAddress();
    }

    @Override
    public int getPort() {
        return plain.getPort();
    }

    @Override
    public int getSoTimeout() throws SocketException {
        return plain.getSoTimeout();
    }

    @Override
    public void setSoTimeout(int timeout) throws SocketException {
        plain.setSoTimeout(timeout);
    }

    // Or the JDK's.

    @Override
    public SSLParameters getSSLParameters() {
        return real.getSSLParameters();
    }

    @Override
    public void setSSLParameters(SSLParameters value) {
        real.setSSLParameters(value);
    }

    @Override
    public String[] getEnabledCipherSuites() {
        return real.getEnabledCipherSuites();
    }

    @Override
    public void setEnabledCipherSuites(String[] value) {
        real.setEnabledCipherSuites(value);
    }

    @Override
    public String[] getEnabledProtocols() {
        return real.getEnabledProtocols();
    }

    @Override
    public void setEnabledProtocols(String[] value) {
        real.setEnabledProtocols(value);
    }

    @Override
    public boolean getUseClientMode() {
        return real.getUseClientMode();
    }

    @Override
    public void setUseClientMode(boolean value) {
        real.setUseClientMode(value);
    }

    @Override
    public boolean getNeedClientAuth() {
        return real.getNeedClientAuth();
    }

    @Override
    public void setNeedClientAuth(boolean value) {
        real.setNeedClientAuth(value);
    }

    @Override
    public boolean getWantClientAuth() {
        return real.getWantClientAuth();
    }

    @Override
    public void setWantClientAuth(boolean value) {
        real.setWantClientAuth(value);
    }

    @Override
    public boolean getEnableSessionCreation() {
        return real.getEnableSessionCreation();
    }

    @Override
    public void setEnableSessionCreation(boolean value) {
        real.setEnableSessionCreation(value);
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return real.getSupportedCipherSuites();
    }

    @Override
    public String[] getSupportedProtocols() {
        return real.getSupportedProtocols();
    }
}
