package droidsweep.host.system.identity;

import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.system.common.PersistentState;
import droidsweep.host.threads.AppClock;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.security.Key;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.KeyStoreSpi;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.util.Collections;
import java.util.Date;
import java.util.Enumeration;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import javax.crypto.SecretKey;

/** The app's entries in the key store. */
final class StoredKeys extends KeyStoreSpi {
    /** A secret key has no chain, and a trusted certificate has no key. */
    record Entry(Key key, Certificate[] chain, long created) implements Serializable {}

    static final PersistentState<TreeMap<String, Entry>> entries = new PersistentState<>("keystore", TreeMap::new);

    static void put(String alias, Key key, Certificate... chain) {
        Entry entry = new Entry(key, chain == null || chain.length == 0 ? null : chain, AppClock.currentTimeMillis());
        entries.change(all -> all.put(alias, entry));
    }

    private static <T> T read(String alias, Function<Entry, T> part) {
        Entry entry = entries.get().get(alias);
        return entry == null ? null : part.apply(entry);
    }

    @Override
    public Key engineGetKey(String alias, char[] password) {
        return read(alias, Entry::key);
    }

    @Override
    public Certificate[] engineGetCertificateChain(String alias) {
        return read(alias, Entry::chain);
    }

    @Override
    public Certificate engineGetCertificate(String alias) {
        return read(alias, entry -> entry.chain() == null ? null : entry.chain()[0]);
    }

    @Override
    public Date engineGetCreationDate(String alias) {
        return read(alias, entry -> new Date(entry.created()));
    }

    @Override
    public KeyStore.Entry engineGetEntry(String alias, KeyStore.ProtectionParameter protection) {
        return read(
                alias,
                entry -> entry.key() instanceof SecretKey secret
                        ? new KeyStore.SecretKeyEntry(secret)
                        : entry.key() instanceof PrivateKey key
                                ? new KeyStore.PrivateKeyEntry(key, entry.chain())
                                : new KeyStore.TrustedCertificateEntry(entry.chain()[0]));
    }

    @Override
    public void engineSetEntry(String alias, KeyStore.Entry entry, KeyStore.ProtectionParameter protection) {
        if (entry instanceof KeyStore.SecretKeyEntry secret) put(alias, secret.getSecretKey());
        else if (entry instanceof KeyStore.PrivateKeyEntry pair) {
            put(alias, pair.getPrivateKey(), pair.getCertificateChain());
        } else put(alias, null, ((KeyStore.TrustedCertificateEntry) entry).getTrustedCertificate());
    }

    @Override
    public void engineSetKeyEntry(String alias, Key key, char[] password, Certificate[] chain) {
        put(alias, key, chain);
    }

    @Override
    public void engineSetKeyEntry(String alias, byte[] key, Certificate[] chain) throws KeyStoreException {
        throw PlatformExceptions.mark(new KeyStoreException("Operation not supported because key encoding is unknown"));
    }

    @Override
    public void engineSetCertificateEntry(String alias, Certificate certificate) {
        put(alias, null, certificate);
    }

    @Override
    public void engineDeleteEntry(String alias) {
        entries.change(all -> all.remove(alias));
    }

    @Override
    public Enumeration<String> engineAliases() {
        return Collections.enumeration(List.copyOf(entries.get().keySet()));
    }

    @Override
    public boolean engineContainsAlias(String alias) {
        return entries.get().containsKey(alias);
    }

    @Override
    public int engineSize() {
        return entries.get().size();
    }

    @Override
    public boolean engineIsKeyEntry(String alias) {
        return engineGetKey(alias, null) != null;
    }

    @Override
    public boolean engineIsCertificateEntry(String alias) {
        return engineContainsAlias(alias) && !engineIsKeyEntry(alias);
    }

    @Override
    public String engineGetCertificateAlias(Certificate certificate) {
        return entries.get().keySet().stream()
                .filter(alias -> certificate.equals(engineGetCertificate(alias)))
                .findFirst()
                .orElse(null);
    }

    @Override
    public void engineStore(OutputStream out, char[] password) {
        throw PlatformExceptions.mark(
                new UnsupportedOperationException("Can not serialize AndroidKeyStore to OutputStream"));
    }

    @Override
    public void engineLoad(InputStream in, char[] password) {
        if (in != null) throw PlatformExceptions.mark(new IllegalArgumentException("InputStream not supported"));
    }
}
