package droidsweep.host.system.google;

import android.content.Context;
import android.content.ContextWrapper;
import android.content.pm.PackageInfo;
import android.content.pm.Signature;
import droidsweep.host.packages.Signatures;
import droidsweep.host.runtime.Patches;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;

/** Google Play services, as on a phone that has no account and no network. See docs/google.md. */
public final class PlayServices {
    public static final String PACKAGE = "com.google.android.gms";
    public static final String STORE = "com.android.vending";

    /** Later than any that a client library asks for. */
    private static final int VERSION = 990_000_000;

    private PlayServices() {}

    public static void install() {
        Broker.install();
        Patches.useRealCode("android.os.Binder#transact"); // its shadow swallows what the app's callback throws
        Patches.replace(
                "android.app.ContextImpl#createPackageContextAsUser",
                call -> PACKAGE.equals(call.arg(0)) ? new PackageContext(call.self()) : call.proceed());
    }

    /** The availability check wants both packages, with Google's public certificate, and a recent version. */
    @SuppressWarnings("deprecation") // apps still use this part of Android
    public static void describe(PackageInfo info) {
        if (!info.packageName.equals(PACKAGE) && !info.packageName.equals(STORE)) return;
        try (InputStream pem = PlayServices.class.getResourceAsStream("certificate.pem")) {
            String base64 = new String(pem.readAllBytes(), StandardCharsets.US_ASCII).replaceAll("-.*-", "");
            Signatures.sign(info, new Signature(Base64.getMimeDecoder().decode(base64)));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
        info.versionCode = VERSION;
        info.versionName = "99.00.00";
    }

    /** What ProviderInstaller calls. The JDK's TLS needs no update. */
    public static final class SecurityProvider {
        private SecurityProvider() {}

        public static void insertProvider(Context context) {}
    }

    /** Client libraries load a module's code through it. Most have a copy of their own for a module that is missing. */
    private static final class PackageContext extends ContextWrapper {
        private static final Map<String, Class<?>> MODULES = Map.of(
                PACKAGE + ".maps.internal.CreatorImpl", Maps.class,
                PACKAGE + ".common.security.ProviderInstallerImpl", SecurityProvider.class);

        PackageContext(Context base) {
            super(base);
        }

        @Override
        public String getPackageName() {
            return PACKAGE;
        }

        @Override
        public ClassLoader getClassLoader() {
            return new ClassLoader(null) {
                @Override
                public Class<?> loadClass(String name) throws ClassNotFoundException {
                    return MODULES.containsKey(name) ? MODULES.get(name) : super.loadClass(name);
                }
            };
        }
    }
}
