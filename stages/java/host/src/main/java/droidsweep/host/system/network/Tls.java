package droidsweep.host.system.network;

import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.threads.ThreadHooks;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** The framework's TLS helpers, on the JDK's TLS. On a phone they use Conscrypt, whose native code is missing here. */
public final class Tls {
    private static final String FACTORY = "android.net.SSLCertificateSocketFactory#";

    /** Adds the methods that X509TrustManagerExtensions looks for by reflection. */
    public record Extended(X509TrustManager plain) implements X509TrustManager {
        /** Returns the chain up to its trusted root. */
        public List<X509Certificate> checkServerTrusted(X509Certificate[] chain, String authType, String host)
                throws CertificateException {
            // A recording's certificates may have expired since, and no secret is sent to it.
            if (!Gateway.IS_RECORDED) {
                ThreadHooks.withRealDate(() -> {
                    plain.checkServerTrusted(chain, "UNKNOWN"); // Conscrypt does not match key usage against authType.
                    return null;
                });
            }
            List<X509Certificate> whole = new ArrayList<>(List.of(chain));
            X509Certificate last = chain[chain.length - 1];
            Stream.of(getAcceptedIssuers())
                    .filter(root ->
                            !root.equals(last) && root.getSubjectX500Principal().equals(last.getIssuerX500Principal()))
                    .findFirst()
                    .ifPresent(whole::add);
            return whole;
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            plain.checkServerTrusted(chain, authType);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            plain.checkClientTrusted(chain, authType);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return plain.getAcceptedIssuers();
        }
    }

    private Tls() {}

    public static void install() {
        Patches.replace(FACTORY + "makeSocketFactory", call -> {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(call.arg(0), call.arg(1), null);
            return context.getSocketFactory();
        });
        Patches.replace(FACTORY + "createSocket", Tls::createSocket);
        Patches.run(FACTORY + "setHostname", call -> {
            SSLParameters parameters = call.<SSLSocket>arg(0).getSSLParameters();
            parameters.setServerNames(List.of(new SNIHostName(call.<String>arg(1))));
            call.<SSLSocket>arg(0).setSSLParameters(parameters);
        });
        Patches.skip(
                FACTORY + "setUseSessionTickets",
                FACTORY + "setSoWriteTimeout",
                FACTORY + "getNpnSelectedProtocol",
                FACTORY + "getAlpnSelectedProtocol");
        Patches.run("android.net.http.X509TrustManagerExtensions#__constructor__", call -> {
            boolean isJdks =
                    call.arg(0) != null && call.arg(0).getClass().getModule().isNamed();
            if (isJdks) call.args()[0] = new Extended(call.arg(0));
            call.proceed();
        });
    }

    /** The certificate authorities that are trusted by default. */
    public static X509Certificate[] roots() {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init((KeyStore) null);
            return ((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers();
        } catch (GeneralSecurityException impossible) {
            throw Reflect.rethrow(impossible);
        }
    }

    /** As on a phone, a secure factory that is given the host's name checks it at once. */
    private static SSLSocket createSocket(Call call) throws IOException {
        SSLSocket socket = Reflect.call(Reflect.call(call.self(), "getDelegate"), "createSocket", call.args());
        if (Reflect.<Boolean>get(call.self(), "mSecure") && call.first(String.class) != null) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
            socket.startHandshake();
        }
        return socket;
    }
}
