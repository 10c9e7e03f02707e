package droidsweep.host.system.identity;

import android.security.keystore.KeyGenParameterSpec;
import droidsweep.host.art.Randomness;
import droidsweep.host.runtime.PlatformExceptions;
import java.security.InvalidAlgorithmParameterException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.KeyGeneratorSpi;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** Makes a secret key in the key store. */
final class SecretKeys extends KeyGeneratorSpi {
    private final String algorithm;
    private KeyGenParameterSpec spec;

    SecretKeys(String algorithm) {
        this.algorithm = algorithm;
    }

    @Override
    protected void engineInit(AlgorithmParameterSpec given, SecureRandom random)
            throws InvalidAlgorithmParameterException {
        if (!(given instanceof KeyGenParameterSpec parameters)) {
            throw PlatformExceptions.mark(new InvalidAlgorithmParameterException(
                    "Cannot initialize without a KeyGenParameterSpec parameter"));
        }
        spec = parameters;
    }

    @Override
    protected void engineInit(SecureRandom random) {
        throw PlatformExceptions.mark(
                new UnsupportedOperationException("Cannot initialize without a KeyGenParameterSpec parameter"));
    }

    @Override
    protected void engineInit(int bits, SecureRandom random) {
        engineInit(random);
    }

    @Override
    protected SecretKey engineGenerateKey() {
        if (spec == null) throw PlatformExceptions.mark(new IllegalStateException("Not initialized"));
        byte[] bytes =
                new Randomness.Secure().generateSeed((spec.getKeySize() > 0 ? spec.getKeySize() : 128) / Byte.SIZE);
        SecretKey key = new SecretKeySpec(bytes, algorithm);
        StoredKeys.put(spec.getKeystoreAlias(), key);
        return key;
    }
}
