package droidsweep.host.packages;

import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import android.content.pm.Signature;
import android.content.pm.SigningInfo;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Reflect;
import java.io.IOException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Every package is signed: the app with its certificate, if it has one, and the rest with placeholders. */
public final class Signatures {
    private static final int JAR_SCHEME = 1;
    private static Signature certificate;

    private Signatures() {}

    @SuppressWarnings("deprecation") // apps still use this part of Android
    static synchronized void addTo(PackageInfo info, int flags) {
        if ((flags & (PackageManager.GET_SIGNATURES | PackageManager.GET_SIGNING_CERTIFICATES)) == 0) return;
        if (certificate == null) certificate = new Signature(read(info.applicationInfo.sourceDir));
        sign(info, certificate);
    }

    /** For the platform, and the apps that come with it. */
    public static void addPlatforms(PackageInfo info) {
        sign(info, new Signature(new byte[] {1}));
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    public static void sign(PackageInfo info, Signature signature) {
        info.signatures = new Signature[] {signature};
        Object details = Framework.API >= 33
                ? Reflect.make(
                        Reflect.type("android.content.pm.SigningDetails"), info.signatures, JAR_SCHEME, null, null)
                : Reflect.make(
                        Reflect.type("android.content.pm.PackageParser$SigningDetails"),
                        info.signatures,
                        JAR_SCHEME,
                        null,
                        null,
                        null);
        info.signingInfo = new SigningInfo();
        Reflect.set(info.signingInfo, "mSigningDetails", details);
    }

    private static byte[] read(String apk) {
        try (ZipFile zip = new ZipFile(apk)) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.getName().matches("META-INF/[^/]+\\.(RSA|DSA|EC)")) continue;
                for (var found :
                        CertificateFactory.getInstance("X.509").generateCertificates(zip.getInputStream(entry))) {
                    return found.getEncoded();
                }
            }
        } catch (IOException | CertificateException unreadable) {
            // The signing block may have it.
        }
        return readSigningBlock(apk);
    }

    /** An app for API 24 and later usually has no JAR signature. */
    private static byte[] readSigningBlock(String apk) {
        String method = Framework.API >= 29 ? "unsafeGetCertsWithoutVerification" : "plsCertsNoVerifyOnlyCerts";
        try {
            Object found = Reflect.call(Reflect.type("android.util.apk.ApkSignatureSchemeV2Verifier"), method, apk);
            Certificate[][] signers = found instanceof Certificate[][] chains ? chains : Reflect.get(found, "certs");
            return signers[0][0].getEncoded();
        } catch (Exception unsigned) {
            return new byte[32];
        }
    }
}
