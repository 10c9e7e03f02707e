package droidsweep.host.process;

import android.database.sqlite.SQLiteDatabase;
import android.os.AsyncTask;
import android.os.Looper;
import android.util.SparseArray;
import android.view.View;
import droidsweep.host.runtime.Reflect;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicInteger;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadows.ShadowSystemServiceRegistry;

/** Clears the framework's static fields that belong to one process. Not every API level has each field. */
final class ProcessState {
    /** Singletons, which are made again on demand. A looper or handler among them has lost its thread. */
    private static final String[] DROPPED = {
        "android.app.ActivityThread#sCurrentActivityThread",
        "android.app.ContextImpl#sSharedPrefsCache",
        "android.app.QueuedWork#sHandler",
        "android.app.ResourcesManager#sResourcesManager",
        "android.app.servertransaction.ClientTransactionListenerController#sController",
        "android.content.AsyncQueryHandler#sLooper",
        "android.hardware.display.DisplayManagerGlobal#sInstance",
        "android.os.AsyncTask#sHandler",
        "android.provider.FontsContract#sContext",
        "android.provider.FontsContract#sHandler",
        "android.provider.FontsContract#sThread",
        "android.view.Choreographer#mMainInstance",
        "android.view.WindowManagerGlobal#sDefaultWindowManager",
        "android.view.WindowManagerGlobal#sWindowSession",
        "android.view.accessibility.AccessibilityManager#sInstance",
        "android.view.inputmethod.InputMethodManager#sInstance",
        "android.window.WindowTokenClientController#sController",
        "com.android.internal.os.BackgroundThread#sInstance",
    };
    /** Collections. Those keyed by class name would hand out the old process's classes. */
    private static final String[] EMPTIED = {
        "android.animation.PropertyValuesHolder#sGetterPropertyMap",
        "android.animation.PropertyValuesHolder#sSetterPropertyMap",
        "android.animation.PropertyValuesHolder$FloatPropertyValuesHolder#sJNISetterPropertyMap",
        "android.animation.PropertyValuesHolder$IntPropertyValuesHolder#sJNISetterPropertyMap",
        "android.app.Fragment#sClassMap",
        "android.app.LoadedApk#sApplications",
        "android.app.QueuedWork#sFinishers",
        "android.app.QueuedWork#sWork",
        "android.graphics.drawable.DrawableInflater#CONSTRUCTOR_MAP",
        "android.os.Parcel#mCreators",
        "android.os.Parcel#sPairedCreators",
        "android.os.SystemProperties#sChangeCallbacks",
        "android.preference.GenericInflater#sConstructorMap",
        "android.transition.TransitionInflater#sConstructors",
        "android.transition.TransitionManager#sPendingTransitions",
        "android.view.LayoutInflater#sConstructorMap",
        "android.view.ViewRootImpl#sConfigCallbacks",
        "android.view.ViewRootImpl#sFirstDrawHandlers",
        "android.view.inputmethod.InputMethodManager#sInstanceMap",
        "android.widget.RemoteViewsService#sRemoteViewFactories",
        "org.robolectric.shadows.ShadowParcel#pairedCreators",
    };

    private ProcessState() {}

    @SuppressWarnings("deprecation") // Robolectric's shadows still read these fields
    static void clear() {
        closeDatabases();
        for (String name : DROPPED) {
            Class<?> owner = ownerOf(name);
            if (owner != null) Reflect.set(owner, fieldOf(name), null);
        }
        for (String name : EMPTIED) {
            Class<?> owner = ownerOf(name);
            if (owner != null) empty(Reflect.get(owner, fieldOf(name)));
        }
        // The threads of their static executors have just ended.
        Reflect.call(AsyncTask.class, "__staticInitializer__");
        Class<?> preferences = Reflect.type("android.app.SharedPreferencesImpl");
        if (Reflect.has(preferences, "sLoadExecutor")) Reflect.call(preferences, "__staticInitializer__");
        Reflect.<AtomicInteger>get(View.class, "sNextGeneratedId").set(1);
        dropThreadLocals();
        ShadowSystemServiceRegistry.reset();
        RuntimeEnvironment.application = null;
        RuntimeEnvironment.systemContext = null;
        RuntimeEnvironment.setActivityThread(null);
        Locale.setDefault(Locale.US);
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    }

    /** The main thread serves every process, and its thread locals would keep the old ones' classes loaded. */
    private static void dropThreadLocals() {
        Reflect.set(Thread.currentThread(), "threadLocals", null);
        Reflect.set(Thread.currentThread(), "inheritableThreadLocals", null);
        Reflect.<ThreadLocal<Looper>>get(Looper.class, "sThreadLocal").set(Looper.getMainLooper());
    }

    /** Closes the native connections too, even those in use, or their locks would outlive the process. */
    private static void closeDatabases() {
        Map<SQLiteDatabase, ?> open = Reflect.get(SQLiteDatabase.class, "sActiveDatabases");
        for (SQLiteDatabase database : new ArrayList<>(open.keySet())) {
            Closeable pool = Reflect.get(database, "mConnectionPoolLocked");
            if (pool == null) continue;
            Map<Object, ?> acquired = Reflect.get(pool, "mAcquiredConnections");
            List<Object> connections = new ArrayList<>(acquired.keySet());
            acquired.clear();
            try {
                for (Object connection : connections) Reflect.call(connection, "close");
                pool.close();
            } catch (IOException | RuntimeException busy) {
                // A statement that was cut off keeps its connection open.
            }
            Reflect.set(database, "mConnectionPoolLocked", null);
        }
        open.clear();
    }

    private static Class<?> ownerOf(String name) {
        Class<?> owner = Reflect.typeIfPresent(name.substring(0, name.indexOf('#')));
        return owner != null && Reflect.has(owner, fieldOf(name)) ? owner : null;
    }

    private static String fieldOf(String name) {
        return name.substring(name.indexOf('#') + 1);
    }

    private static void empty(Object holder) {
        if (holder instanceof Map<?, ?> map) map.clear();
        else if (holder instanceof Collection<?> collection) collection.clear();
        else if (holder instanceof SparseArray<?> array) array.clear();
    }
}
