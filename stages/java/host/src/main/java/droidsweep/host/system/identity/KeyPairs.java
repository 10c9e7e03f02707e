package droidsweep.host.system.identity;

import android.security.KeyPairGeneratorSpec;
import android.security.keystore.KeyGenParameterSpec;
import droidsweep.host.art.Randomness;
import droidsweep.host.runtime.PlatformExceptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyPairGeneratorSpi;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Date;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;

/** Makes a key pair in the key store, with a certificate that it has signed itself. */
final class KeyPairs extends KeyPairGeneratorSpi {
    private static final long VALID_UNTIL = 2_461_449_600_000L;

    private final String algorithm;
    private String alias;
    private int bits;
    private AlgorithmParameterSpec details;

    KeyPairs(String algorithm) {
        this.algorithm = algorithm;
    }

    @Override
    public void initialize(int size, SecureRandom random) {
        throw PlatformExceptions.mark(
                new IllegalArgumentException("KeyGenParameterSpec required to initialize this KeyPairGenerator"));
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    @Override
    public void initialize(AlgorithmParameterSpec given, SecureRandom random)
            throws InvalidAlgorithmParameterException {
        if (given instanceof KeyGenParameterSpec spec) {
            details = spec.getAlgorithmParameterSpec();
            alias = spec.getKeystoreAlias();
            bits = spec.getKeySize();
        } else if (given instanceof KeyPairGeneratorSpec spec) {
            details = spec.getAlgorithmParameterSpec();
            alias = spec.getKeystoreAlias();
            bits = spec.getKeySize();
        } else {
            throw PlatformExceptions.mark(new InvalidAlgorithmParameterException("Unsupported params class"));
        }
    }

    @Override
    public KeyPair generateKeyPair() {
        if (alias == null) throw PlatformExceptions.mark(new IllegalStateException("Not initialized"));
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
            if (details != null) generator.initialize(details, new Randomness.Secure());
            else generator.initialize(bits > 0 ? bits : isRsa() ? 2048 : 256, new Randomness.Secure());
            KeyPair pair = generator.generateKeyPair();
            StoredKeys.put(alias, pair.getPrivate(), certify(pair));
            return pair;
        } catch (GeneralSecurityException | IOException failed) {
            throw new ProviderException(failed);
        }
    }

    private Certificate certify(KeyPair pair) throws GeneralSecurityException, IOException {
        AlgorithmIdentifier scheme = new AlgorithmIdentifier(
                isRsa() ? PKCSObjectIdentifiers.sha256WithRSAEncryption : X9ObjectIdentifiers.ecdsa_with_SHA256);
        X500Name name = new X500Name("CN=Android Keystore Key");
        DERSequence body = sequence(
                new ASN1Integer(1),
                scheme,
                name,
                sequence(new Time(new Date(0)), new Time(new Date(VALID_UNTIL))),
                name,
                SubjectPublicKeyInfo.getInstance(pair.getPublic().getEncoded()));
        Signature signer = Signature.getInstance(isRsa() ? "SHA256withRSA" : "SHA256withECDSA");
        signer.initSign(pair.getPrivate());
        signer.update(body.getEncoded());
        byte[] signed = sequence(body, scheme, new DERBitString(signer.sign())).getEncoded();
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(signed));
    }

    private boolean isRsa() {
        return algorithm.equals("RSA");
    }

    private static DERSequence sequence(ASN1Encodable... parts) {
        return new DERSequence(parts);
    }
}
