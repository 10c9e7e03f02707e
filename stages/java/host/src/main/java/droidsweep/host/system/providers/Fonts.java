package droidsweep.host.system.providers;

import android.content.pm.PackageInfo;
import android.content.pm.Signature;
import android.content.res.Resources;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.ParcelFileDescriptor;
import android.util.Base64;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Binders;
import droidsweep.host.system.common.Callbacks;
import java.io.File;
import java.io.FileNotFoundException;
import java.util.stream.Stream;

/** Downloadable fonts, as Play services serves them on most phones. Every font is the system's own. */
final class Fonts {
    static final String AUTHORITY = "com.google.android.gms.fonts";
    static final String PACKAGE = "com.google.android.gms";

    /** The package exists only for the check that follows the provider's look-up: nothing else of it is here. */
    private static final ThreadLocal<Boolean> lookedUp = ThreadLocal.withInitial(() -> false);

    private Fonts() {}

    @SuppressWarnings("deprecation") // apps still use this part of Android
    static void install() {
        Binders.packageManager()
                .on("resolveContentProvider", call -> {
                    lookedUp.set(AUTHORITY.equals(call.arg(0)));
                    return call.proceed();
                })
                .on("getPackageInfo", call -> {
                    if (!PACKAGE.equals(call.arg(0)) || !lookedUp.get()) return call.proceed();
                    lookedUp.set(false);
                    PackageInfo info = new PackageInfo();
                    info.packageName = PACKAGE;
                    info.signatures = expectedSignatures();
                    return info;
                });
    }

    /** The app names the certificate that it trusts in a resource, whose name Android's tools choose. */
    private static Signature[] expectedSignatures() {
        Resources resources = Callbacks.context().getResources();
        int id = resources.getIdentifier("com_google_android_gms_fonts_certs_prod", "array", InstalledApp.name());
        return Stream.of(id == 0 ? new String[0] : resources.getStringArray(id))
                .map(certificate -> new Signature(Base64.decode(certificate, Base64.DEFAULT)))
                .toArray(Signature[]::new);
    }

    static final class Source extends ReadOnlyProvider {
        @Override
        public Cursor query(Uri uri, String[] columns, String selection, String[] arguments, String order) {
            MatrixCursor cursor = new MatrixCursor(
                    new String[] {"_id", "file_id", "font_ttc_index", "font_weight", "font_italic", "result_code"});
            cursor.addRow(new Object[] {1, 1, 0, 400, 0, 0});
            return cursor;
        }

        @Override
        public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
            File font = new File(System.getProperty("droidsweep.native"), "fonts/Roboto-Regular.ttf");
            return ParcelFileDescriptor.open(font, ParcelFileDescriptor.MODE_READ_ONLY);
        }
    }
}
