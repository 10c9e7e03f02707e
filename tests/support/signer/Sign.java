import com.android.apksig.ApkSigner;
import java.io.File;
import java.io.FileInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;

/** Usage: Sign KEY CERTIFICATE INPUT OUTPUT. Uses signature scheme v2 alone, which Android 7 and later accept. */
public final class Sign {
    public static void main(String[] arguments) throws Exception {
        var encoded = new PKCS8EncodedKeySpec(Files.readAllBytes(Path.of(arguments[0])));
        var key = KeyFactory.getInstance("RSA").generatePrivate(encoded);
        var certificate = CertificateFactory.getInstance("X.509").generateCertificate(new FileInputStream(arguments[1]));
        var signer = new ApkSigner.SignerConfig.Builder("debug", key, List.of((X509Certificate) certificate)).build();
        new ApkSigner.Builder(List.of(signer))
                .setInputApk(new File(arguments[2]))
                .setOutputApk(new File(arguments[3]))
                .setMinSdkVersion(24)
                .setV1SigningEnabled(false)
                .build()
                .sign();
    }
}
