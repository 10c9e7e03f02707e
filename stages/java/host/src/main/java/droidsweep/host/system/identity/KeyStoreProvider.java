package droidsweep.host.system.identity;

import droidsweep.host.runtime.Events;
import java.security.Provider;
import java.util.List;
import java.util.function.Supplier;

/** The provider "AndroidKeyStore". Departure: its keys are ordinary ones, so no limit on their use is enforced. */
public final class KeyStoreProvider extends Provider {
    private static final long serialVersionUID = 1;

    public KeyStoreProvider() {
        super("AndroidKeyStore", "1.0", "Keys that the system keeps for the app");
        offer("KeyStore", "AndroidKeyStore", StoredKeys::new);
        offer("KeyStore", "AndroidCAStore", CaStore::new);
        for (String algorithm : List.of("AES", "HmacSHA1", "HmacSHA224", "HmacSHA256", "HmacSHA384", "HmacSHA512")) {
            offer("KeyGenerator", algorithm, () -> new SecretKeys(algorithm));
        }
        for (String algorithm : List.of("RSA", "EC"))
            offer("KeyPairGenerator", algorithm, () -> new KeyPairs(algorithm));
    }

    public static void install() {
        Events.CLEAR_DATA.add(StoredKeys.entries::clear);
    }

    private void offer(String type, String algorithm, Supplier<Object> make) {
        putService(new Provider.Service(this, type, algorithm, KeyStoreProvider.class.getName(), null, null) {
            @Override
            public Object newInstance(Object parameter) {
                return make.get();
            }
        });
    }
}
