package droidsweep.host.system.network;

import droidsweep.host.threads.AppClock;
import java.security.Principal;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSessionContext;

/** The session of a handshake that never took place. With no certificates, it is that of one which failed. */
record RecordedSession(String host, int port, Certificate[] chain, long created, Map<String, Object> values)
        implements SSLSession {
    private static final int BUFFER_BYTES = 1 << 14;

    static SSLSession of(String host, int port, Certificate[] chain) {
        return new RecordedSession(host, port, chain, AppClock.currentTimeMillis(), new HashMap<>());
    }

    static SSLSession failed() {
        return of(null, -1, new Certificate[0]);
    }

    @Override
    public Certificate[] getPeerCertificates() throws SSLPeerUnverifiedException {
        if (!isValid()) throw new SSLPeerUnverifiedException("No peer certificate");
        return chain.clone();
    }

    @Override
    public Principal getPeerPrincipal() throws SSLPeerUnverifiedException {
        return ((X509Certificate) getPeerCertificates()[0]).getSubjectX500Principal();
    }

    @Override
    public boolean isValid() {
        return chain.length > 0;
    }

    @Override
    public String getCipherSuite() {
        return isValid() ? "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256" : "SSL_NULL_WITH_NULL_NULL";
    }

    @Override
    public String getProtocol() {
        return isValid() ? "TLSv1.2" : "NONE";
    }

    @Override
    public String getPeerHost() {
        return host;
    }

    @Override
    public int getPeerPort() {
        return port;
    }

    @Override
    public long getCreationTime() {
        return created;
    }

    @Override
    public long getLastAccessedTime() {
        return created;
    }

    @Override
    public byte[] getId() {
        return new byte[0];
    }

    @Override
    public SSLSessionContext getSessionContext() {
        return null;
    }

    @Override
    public Certificate[] getLocalCertificates() {
        return null;
    }

    @Override
    public Principal getLocalPrincipal() {
        return null;
    }

    @Override
    public int getPacketBufferSize() {
        return BUFFER_BYTES;
    }

    @Override
    public int getApplicationBufferSize() {
        return BUFFER_BYTES;
    }

    @Override
    public Object getValue(String name) {
        return values.get(name);
    }

    @Override
    public String[] getValueNames() {
        return values.keySet().toArray(String[]::new);
    }

    @Override
    public void putValue(String name, Object value) {
        values.put(name, value);
    }

    @Override
    public void removeValue(String name) {
        values.remove(name);
    }

    @Override
    public void invalidate() {}
}
