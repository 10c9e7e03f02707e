package droidsweep.host.runtime;

import android.app.ActivityThread;
import android.os.SystemProperties;
import dalvik.system.CloseGuard;
import droidsweep.host.threads.AppClock;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.Shadows;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.annotation.LooperMode;
import org.robolectric.annotation.ResourcesMode;
import org.robolectric.annotation.SQLiteMode;
import org.robolectric.config.ConfigurationRegistry;
import org.robolectric.interceptors.AndroidInterceptors;
import org.robolectric.internal.bytecode.Interceptor;
import org.robolectric.internal.bytecode.Interceptors;
import org.robolectric.internal.bytecode.InvokeDynamicSupport;
import org.robolectric.internal.bytecode.RobolectricInternals;
import org.robolectric.internal.bytecode.ShadowInvalidator;
import org.robolectric.util.PerfStatsCollector;

/**
 * Boots Android's framework on the system class path. Robolectric supplies what is native on a phone
 * (resources, graphics, SQLite, parcels) and the minor system services. Its test environment is not used.
 */
public final class Framework {
    public static final int API = Integer.getInteger("droidsweep.api");

    /** Robolectric's stand-ins for these serve unit tests, and behave unlike a phone. */
    private static final String[] REAL = {
        "android.animation.ValueAnimator",
        "android.app.Activity",
        "android.app.ActivityGroup",
        "android.app.ActivityManager",
        "android.app.ActivityManagerNative",
        "android.app.ActivityTaskManager",
        "android.app.ActivityThread",
        "android.app.AlertDialog",
        "android.app.Application",
        "android.app.ApplicationPackageManager",
        "android.app.ContextImpl",
        "android.app.DatePickerDialog",
        "android.app.Dialog",
        "android.app.Instrumentation",
        "android.app.IntentService",
        "android.app.LoadedApk",
        "android.app.ProgressDialog",
        "android.app.QueuedWork",
        "android.app.ResourcesManager",
        "android.app.Service",
        "android.app.SharedPreferencesImpl",
        "android.app.TabActivity",
        "android.app.TimePickerDialog",
        "android.content.AsyncQueryHandler",
        "android.content.AsyncTaskLoader",
        "android.content.BroadcastReceiver",
        "android.content.ContentProvider",
        "android.content.ContentProviderClient",
        "android.content.ContentProviderOperation",
        "android.content.ContentProviderResult",
        "android.content.ContentResolver",
        "android.content.ContentUris",
        "android.content.ContextWrapper",
        "android.content.Intent",
        "android.content.pm.PackageManager",
        "android.content.res.Resources",
        "android.content.res.ResourcesImpl",
        "android.graphics.drawable.Drawable",
        "android.graphics.drawable.GradientDrawable",
        "android.graphics.drawable.StateListDrawable",
        "android.os.Trace",
        "dalvik.system.CloseGuard",
        "android.database.CursorWrapper",
        "android.hardware.display.DisplayManager",
        "android.hardware.display.DisplayManagerGlobal",
        "android.os.AsyncTask",
        "android.os.CountDownTimer",
        "android.os.Environment",
        "android.os.Looper",
        "android.os.Message",
        "android.os.MessageQueue",
        "android.os.Messenger",
        "android.os.ResultReceiver",
        "android.os.SystemClock",
        "android.preference.*",
        "android.text.TextUtils",
        "android.text.method.*",
        "android.util.Log",
        "android.util.EventLog",
        "android.view.*",
        "android.widget.*",
        "android.window.WindowOnBackInvokedDispatcher",
        "com.android.internal.app.AlertController",
        "com.android.internal.os.BackgroundThread",
        "com.android.internal.policy.PhoneWindow",
    };
    /** These are native on a phone. */
    private static final String[] NATIVE_VIEW_CLASSES = {
        "DisplayListCanvas", "InputDevice", "InputEvent", "InputEventReceiver", "KeyCharacterMap", "KeyEvent",
        "MotionEvent", "RecordingCanvas", "RenderNode", "RenderNodeAnimator", "Surface", "SurfaceControl",
        "ThreadedRenderer", "VelocityTracker",
    };
    /** Their shadows hold no state of an app's, and are slow to fill again. */
    private static final Set<String> NEVER_RESET = Set.of(
            "android.os.SystemProperties",
            "android.os.Build",
            "android.content.res.AssetManager",
            "android.graphics.Typeface",
            "android.os.ServiceManager",
            "android.view.SurfaceControl");

    private Framework() {}

    /** Comes before any use of a framework class. */
    @SuppressWarnings("deprecation") // Robolectric still reads this mode
    public static void install() {
        PerfStatsCollector.getInstance().setEnabled(false);
        Patches.useRealCode(REAL);
        ThemeRebase.install();
        ResourceCaches.install();
        // No app can tell, and each ripple would compile a shader and ask for frames.
        Patches.skip("android.graphics.drawable.RippleDrawable#setRippleActive");
        for (String name : NATIVE_VIEW_CLASSES) Patches.keepShadow("android.view." + name);
        ConfigurationRegistry.instance = new ConfigurationRegistry(Map.of(
                LooperMode.Mode.class,
                LooperMode.Mode.PAUSED,
                GraphicsMode.Mode.class,
                GraphicsMode.Mode.NATIVE,
                SQLiteMode.Mode.class,
                SQLiteMode.Mode.NATIVE,
                ResourcesMode.Mode.class,
                ResourcesMode.Mode.BINARY));
        Reflect.set(RuntimeEnvironment.class, "apiLevel", API);
        RuntimeEnvironment.setAndroidFrameworkJarPath(Path.of(System.getProperty("droidsweep.resources")));

        List<Interceptor> all = new ArrayList<>(AndroidInterceptors.all());
        all.add(new VirtualTime());
        Interceptors interceptors = new Interceptors(all);
        Reflect.set(InvokeDynamicSupport.class, "INTERCEPTORS", interceptors);
        Reflect.set(RobolectricInternals.class, "shadowInvalidator", new ShadowInvalidator());
        Reflect.set(RobolectricInternals.class, "classLoader", Framework.class.getClassLoader());
        Reflect.set(RobolectricInternals.class, "classHandler", new PatchClassHandler(API, interceptors));
        Patches.skip("dalvik.system.CloseGuard#warnIfOpen"); // It would speak of ended processes, at any time.
        // These would call the observers of an ended process. A cursor's window has a finalizer of its own.
        Patches.skip(
                "android.database.AbstractCursor#finalize",
                "android.database.sqlite.SQLiteCursor#finalize",
                "android.content.ContentResolver$CursorWrapperInner#finalize");
        Binders.install();
        Logcat.install();
        Events.WIPE.add(() -> new Shadows()
                .reset(name -> PatchClassHandler.shadowedClasses.contains(name) && !NEVER_RESET.contains(name)));
    }

    /** Comes after every part has registered its patches. */
    public static void boot(Map<String, String> systemProperties) {
        Patches.close();
        systemProperties.forEach(SystemProperties::set);
        CloseGuard.setEnabled(false); // As on a phone; it takes a stack trace for every cursor and stream.
        NativeRuntime.load();
        if (API >= 30) ActivityThread.initializeMainlineModules();
        Events.BOOT.fire();
    }

    /** Robolectric's own interceptor gives uptime for the date. */
    public static final class VirtualTime extends AndroidInterceptors.SystemTimeInterceptor {
        @Override
        public MethodHandle getMethodHandle(String name, MethodType type)
                throws NoSuchMethodException, IllegalAccessException {
            return MethodHandles.lookup().findStatic(AppClock.class, name, type);
        }
    }
}
