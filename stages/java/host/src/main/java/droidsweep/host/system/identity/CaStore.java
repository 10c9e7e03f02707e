package droidsweep.host.system.identity;

import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.system.network.Tls;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.Key;
import java.security.KeyStoreSpi;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.Date;
import java.util.Enumeration;
import java.util.Map;
import java.util.TreeMap;

/** The key store "AndroidCAStore": the certificate authorities that the JDK trusts. It is read-only. */
final class CaStore extends KeyStoreSpi {
    private final Map<String, X509Certificate> trusted = new TreeMap<>();

    @Override
    public void engineLoad(InputStream stream, char[] password) {
        for (X509Certificate root : Tls.roots()) trusted.put("system:%08x.0".formatted(root.hashCode()), root);
    }

    @Override
    public Enumeration<String> engineAliases() {
        return Collections.enumeration(trusted.keySet());
    }

    @Override
    public int engineSize() {
        return trusted.size();
    }

    @Override
    public boolean engineContainsAlias(String alias) {
        return trusted.containsKey(alias);
    }

    @Override
    public boolean engineIsCertificateEntry(String alias) {
        return trusted.containsKey(alias);
    }

    @Override
    public Certificate engineGetCertificate(String alias) {
        return trusted.get(alias);
    }

    @Override
    public String engineGetCertificateAlias(Certificate certificate) {
        return trusted.keySet().stream()
                .filter(alias -> trusted.get(alias).equals(certificate))
                .findFirst()
                .orElse(null);
    }

    @Override
    public Date engineGetCreationDate(String alias) {
        return trusted.containsKey(alias) ? trusted.get(alias).getNotBefore() : null;
    }

    @Override
    public boolean engineIsKeyEntry(String alias) {
        return false;
    }

    @Override
    public Key engineGetKey(String alias, char[] password) {
        return null;
    }

    @Override
    public Certificate[] engineGetCertificateChain(String alias) {
        return null;
    }

    @Override
    public void engineSetKeyEntry(String alias, Key key, char[] password, Certificate[] chain) {
        throw readOnly();
    }

    @Override
    public void engineSetKeyEntry(String alias, byte[] key, Certificate[] chain) {
        throw readOnly();
    }

    @Override
    public void engineSetCertificateEntry(String alias, Certificate certificate) {
        throw readOnly();
    }

    @Override
    public void engineDeleteEntry(String alias) {
        throw readOnly();
    }

    @Override
    public void engineStore(OutputStream stream, char[] password) {
        throw readOnly();
    }

    private static UnsupportedOperationException readOnly() {
        return PlatformExceptions.mark(new UnsupportedOperationException());
    }
}
