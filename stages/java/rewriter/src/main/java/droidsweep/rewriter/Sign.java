package droidsweep.rewriter;

import com.android.apksig.ApkSigner;
import java.io.File;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;

/**
 * Usage: Sign KEYSTORE PASSWORD (INPUT OUTPUT)... The password is also the alias. Android 7 and later take scheme v2.
 */
public final class Sign {
    private Sign() {}

    public static void main(String[] arguments) throws Exception {
        String word = arguments[1];
        KeyStore store = KeyStore.getInstance(new File(arguments[0]), word.toCharArray());
        var key = (PrivateKey) store.getKey(word, word.toCharArray());
        var signer =
                new ApkSigner.SignerConfig.Builder(word, key, List.of((X509Certificate) store.getCertificate(word)));
        for (int at = 2; at < arguments.length; at += 2) {
            new ApkSigner.Builder(List.of(signer.build()))
                    .setInputApk(new File(arguments[at]))
                    .setOutputApk(new File(arguments[at + 1]))
                    .setMinSdkVersion(24)
                    .setV1SigningEnabled(false)
                    .build()
                    .sign();
        }
    }
}
