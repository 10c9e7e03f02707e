package droidsweep.host.system.storage;

import android.webkit.MimeTypeMap;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Patches;
import java.io.File;
import java.util.Locale;

/** Android's own table of MIME types. */
public final class MimeTypes {
    private static final String UNKNOWN = "application/octet-stream";

    private MimeTypes() {}

    public static void install() {
        Patches.useRealCode("android.webkit.MimeTypeMap");
        if (Framework.API < 30) return;
        Events.BOOT.add(() ->
                libcore.content.type.MimeMap.setDefaultSupplier(android.content.type.DefaultMimeMapFactory::create));
    }

    public static String of(String fileName) {
        String extension = fileName.substring(fileName.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        String type = MimeTypeMap.getSingleton().getMimeTypeFromExtension(extension);
        return type == null ? UNKNOWN : type;
    }

    /** Null if the type has none. */
    public static String extensionOf(String type) {
        return UNKNOWN.equals(type) ? null : MimeTypeMap.getSingleton().getExtensionFromMimeType(type);
    }

    /**
     * A file in the folder that does not exist yet, named as a phone names it: with the type's extension, and a number.
     */
    public static File freeFile(File folder, String name, String type) {
        String extension = type == null || type.equals(of(name)) ? null : extensionOf(type);
        String full = name.replace('/', '_') + (extension == null ? "" : "." + extension);
        int dot = full.contains(".") ? full.lastIndexOf('.') : full.length();
        File file = new File(folder, full);
        for (int n = 1; file.exists(); n++)
            file = new File(folder, full.substring(0, dot) + " (" + n + ")" + full.substring(dot));
        return file;
    }
}
