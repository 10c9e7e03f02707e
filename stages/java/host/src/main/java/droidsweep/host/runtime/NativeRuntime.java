package droidsweep.host.runtime;

import android.graphics.Typeface;
import android.text.Hyphenator;
import java.io.File;
import java.util.concurrent.atomic.AtomicReference;
import org.robolectric.nativeruntime.DefaultNativeRuntimeLoader;
import org.robolectric.pluginapi.NativeRuntimeLoader;

/** Loads graphics and SQLite from a folder that was unpacked once; Robolectric would copy 200 MB at every start. */
final class NativeRuntime extends DefaultNativeRuntimeLoader {
    private static final File FOLDER = new File(System.getProperty("droidsweep.native"));

    static void load() {
        NativeRuntime runtime = new NativeRuntime();
        Reflect.<AtomicReference<NativeRuntimeLoader>>get(DefaultNativeRuntimeLoader.class, "nativeRuntimeLoader")
                .set(runtime);
        runtime.ensureLoaded();
    }

    @Override
    public void ensureLoaded() {
        if (loaded.getAndSet(true)) return;
        String hyphens = new File(FOLDER, "hyphen-data").getPath();
        System.setProperty("robolectric.nativeruntime.fontdir", new File(FOLDER, "fonts") + File.separator);
        System.setProperty("icu.data.path", new File(FOLDER, "icu.dat").getPath());
        System.setProperty("icu.locale.default", "en-US");
        System.setProperty("hyphen.data.dir", hyphens);
        if (Framework.API >= 35) {
            System.setProperty("use_base_native_hostruntime", "true");
            System.setProperty("core_native_classes", String.join(",", getCoreClassNatives()));
            System.setProperty("graphics_native_classes", String.join(",", getGraphicsNatives()));
            System.setProperty("method_binding_format", METHOD_BINDING_FORMAT);
        }
        System.load(new File(FOLDER, "runtime.library").getPath());
        if (Framework.API >= 35) {
            invokeDeferredStaticInitializers();
            setNativeSystemProperty("ro.hyphen.data.dir", hyphens);
            Typeface.loadPreinstalledSystemFontMap();
        }
        Hyphenator.init();
    }
}
