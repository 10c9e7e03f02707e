package droidsweep.host.art;

import droidsweep.host.loading.AppLoader;
import droidsweep.host.loading.Filter;
import droidsweep.host.loading.Reroute;
import droidsweep.host.system.identity.KeyStoreProvider;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.NoSuchProviderException;
import java.security.Provider;
import java.security.Security;
import java.util.Set;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/**
 * Android's providers "BC" and "AndroidOpenSSL", and with them names that the JDK lacks, such as PKCS7Padding and BKS.
 * They come last, and only once the app uses cryptography, because Bouncy Castle is slow to set up.
 */
public final class Crypto {
    private static final class Providers {
        static final Provider BC = new BouncyCastleProvider();
        static final Provider OPEN_SSL = new Provider("AndroidOpenSSL", "1.0", "What the other providers offer") {
            private static final long serialVersionUID = 1;

            @Override
            public Service getService(String type, String algorithm) {
                Service service = BC.getService(type, algorithm);
                return service != null
                        ? service
                        : Security.getProvider("SunJSSE").getService(type, algorithm);
            }

            @Override
            public Set<Service> getServices() {
                return BC.getServices();
            }
        };
    }

    private static volatile boolean offered;

    private Crypto() {}

    /** Drops the providers that the app brought. */
    static void reset() {
        offered = false;
        for (Provider provider : Security.getProviders()) {
            if (provider.getClass().getClassLoader() instanceof AppLoader) Security.removeProvider(provider.getName());
        }
    }

    @Filter({
        "java.security.AlgorithmParameters.getInstance", "java.security.KeyFactory.getInstance",
        "java.security.KeyPairGenerator.getInstance", "java.security.KeyStore.getInstance",
        "java.security.Security.getProvider", "java.security.Security.removeProvider",
        "java.security.Signature.getInstance", "java.security.cert.CertificateFactory.getInstance",
        "javax.crypto.Cipher.getInstance", "javax.crypto.KeyAgreement.getInstance",
        "javax.crypto.KeyGenerator.getInstance", "javax.crypto.Mac.getInstance",
        "javax.crypto.SecretKeyFactory.getInstance",
    })
    public static String offerProviders(String name) {
        if (offered) return name;
        Security.addProvider(new KeyStoreProvider());
        Security.addProvider(Providers.BC);
        Security.addProvider(Providers.OPEN_SSL);
        offered = true;
        return name;
    }

    @Reroute(MessageDigest.class)
    public static MessageDigest getInstance(String algorithm, String provider)
            throws NoSuchAlgorithmException, NoSuchProviderException {
        return MessageDigest.getInstance(algorithm, offerProviders(provider));
    }
}
