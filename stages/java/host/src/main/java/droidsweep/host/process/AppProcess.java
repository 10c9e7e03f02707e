package droidsweep.host.process;

import android.app.ActivityManager;
import android.app.ActivityThread;
import android.app.Application;
import android.app.IApplicationThread;
import android.app.Instrumentation;
import android.app.LoadedApk;
import android.app.ResourcesManager;
import android.content.Context;
import android.content.pm.ApplicationInfo;
import android.content.pm.ProviderInfo;
import android.content.res.CompatibilityInfo;
import android.content.res.Configuration;
import android.graphics.Bitmap;
import android.os.AsyncTask;
import android.os.Build;
import android.os.Bundle;
import android.os.Handler;
import android.os.LocaleList;
import android.os.Looper;
import android.os.Message;
import android.os.StrictMode;
import android.provider.FontsContract;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.threads.Gate;
import droidsweep.host.threads.MainLoop;
import droidsweep.host.threads.Scheduler;
import droidsweep.host.time.Clock;
import droidsweep.host.time.Timers;
import droidsweep.host.window.Display;
import java.io.File;
import java.util.List;
import java.util.function.Supplier;
import org.robolectric.RuntimeEnvironment;

/** The app's process: a real ActivityThread, and classes with no static state, at each start. */
public final class AppProcess {
    private static final int FIRST_PID = 4_000;

    private static Supplier<ClassLoader> loaders;
    private static volatile ActivityThread thread;
    private static ClassLoader loader;
    private static int pid = FIRST_PID;

    private AppProcess() {}

    public static void install(Supplier<ClassLoader> newLoader) {
        loaders = newLoader;
        Thread.setDefaultUncaughtExceptionHandler(ProcessExit::crash);
        Patches.skip(
                "android.os.DdmSyncStageUpdater#next",
                "android.ddm.DdmHandleAppName#setAppName",
                "com.android.internal.os.BinderInternal#addGcWatcher");
        // Only the system server would read the answer, and Robolectric fails to give it for some resource tables.
        Patches.skip("android.app.ActivityThread#reportSizeConfigurations");
        // Styling a string needs an application, and the manifest is parsed before there is one.
        Patches.replace(
                "android.content.res.StringBlock#applyStyles", call -> isRunning() ? call.proceed() : call.arg(0));
        Patches.run("android.app.LoadedApk#createOrUpdateClassLoaderLocked", call -> giveClassLoader(call.self()));
        Patches.replace("android.os.Process#myPid", call -> pid);
        Patches.replace("android.os.Process#myProcessName", call -> InstalledApp.name());
        Patches.run("android.os.Process#killProcess", call -> {
            if (call.<Integer>arg(0) == pid) ProcessExit.exit(0);
        });
        Patches.replace("android.os.Environment$UserEnvironment#getExternalDirs", call ->
                new File[] {new File(Disk.locate(Disk.SDCARD))});
        Patches.replace("android.os.Environment#getDataDirectory", call -> Disk.folder("/data"));
        for (String question : List.of("isUserUnlocked", "isUserUnlockingOrUnlocked")) {
            Patches.replace("android.os.UserManager#" + question, call -> true);
        }
        Binders.activityManager()
                .on("getRunningAppProcesses", call -> List.of(describe(new ActivityManager.RunningAppProcessInfo())))
                .run("getMyMemoryState", call -> describe(call.<ActivityManager.RunningAppProcessInfo>arg(0)))
                .run("getMemoryInfo", call -> describe(call.<ActivityManager.MemoryInfo>arg(0)));
    }

    public static boolean isRunning() {
        return thread != null;
    }

    /** Null unless the process runs. */
    public static ActivityThread activityThread() {
        return thread;
    }

    /** What the system server calls the process through. Starts it if need be; calls queue behind its start-up. */
    public static synchronized IApplicationThread start() {
        if (thread == null) {
            pid++;
            ProcessExit.reserveMemory();
            loader = loaders.get();
            thread = Reflect.make(ActivityThread.class);
            RuntimeEnvironment.setActivityThread(thread);
            Reflect.call(thread, "attach", false, 0L);
            Reflect.set(ActivityThread.class, "sMainThreadHandler", Reflect.get(thread, "mH"));
            Reflect.set(thread, "mCoreSettings", new Bundle());
            new Handler(Looper.getMainLooper()).post(AppProcess::bind);
            Events.PROCESS_START.fire();
        }
        return Reflect.get(thread, "mAppThread");
    }

    /** Ends the process at once, with no callback to the app. Only the main thread calls this, outside any message. */
    public static void kill() {
        if (thread != null) {
            Scheduler.endAll();
            thread = null;
            loader = null;
            Thread.currentThread().setContextClassLoader(AppProcess.class.getClassLoader());
            ProcessState.clear();
            MainLoop.clear();
            Events.PROCESS_END.fire();
        }
        ProcessExit.forget();
    }

    public static void forceStop() {
        kill();
        Events.FORCE_STOP.fire();
    }

    public static void clearData() {
        forceStop();
        Disk.wipeApp(InstalledApp.name());
        Events.CLEAR_DATA.fire();
    }

    /** Returns the device to its factory state, but for what {@code files} chooses. */
    public static void wipe(Disk.Contents files, File saved) {
        Gate.releaseAll();
        kill();
        pid = FIRST_PID;
        Timers.clear();
        Clock.rewind();
        Disk.fill(files, saved);
        Disk.dataFolder(InstalledApp.name());
        Disk.deviceProtectedFolder(InstalledApp.name());
        Events.WIPE.fire();
    }

    /** The part of ActivityThread.handleBindApplication that concerns apps; the rest needs ART. */
    @SuppressWarnings("deprecation") // Robolectric's shadows still read these fields
    private static void bind() {
        ApplicationInfo info = InstalledApp.applicationInfo();
        Object data = Reflect.make(Reflect.type("android.app.ActivityThread$AppBindData"));
        Reflect.set(data, "processName", InstalledApp.name());
        Reflect.set(data, "appInfo", info);
        Reflect.set(data, "compatInfo", CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO);
        Reflect.set(thread, "mBoundApplication", data);
        Reflect.set(thread, "mProfiler", Reflect.make(Reflect.type("android.app.ActivityThread$Profiler")));
        applyTargetSdk(info);
        applyConfiguration(Display.configuration());

        LoadedApk apk = thread.getPackageInfoNoCheck(info, CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO);
        Reflect.set(data, "info", apk);
        Instrumentation instrumentation = new Instrumentation();
        Reflect.call(instrumentation, "basicInit", thread);
        Reflect.set(thread, "mInstrumentation", instrumentation);
        // Robolectric's shadows need a context even while the application is being made.
        RuntimeEnvironment.systemContext = Reflect.<Context>call(thread, "getSystemContext");
        RuntimeEnvironment.application = new Application();
        Reflect.call(
                RuntimeEnvironment.application,
                "attach",
                Reflect.<Context>call(Reflect.type("android.app.ContextImpl"), "createAppContext", thread, apk));

        Application application = apk.makeApplication(false, null);
        RuntimeEnvironment.application = application;
        Reflect.set(thread, "mInitialApplication", application);
        FontsContract.setApplicationContextForResources(application);
        List<ProviderInfo> providers = InstalledApp.providers();
        if (!providers.isEmpty()) Reflect.call(thread, "installContentProviders", application, providers);
        try {
            instrumentation.callApplicationOnCreate(application);
        } catch (Exception failed) {
            throw PlatformExceptions.mark(new RuntimeException(
                    "Unable to create application " + application.getClass().getName() + ": " + failed, failed));
        }
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static void applyTargetSdk(ApplicationInfo info) {
        int target = info.targetSdkVersion;
        if (target <= Build.VERSION_CODES.HONEYCOMB_MR1) AsyncTask.setDefaultExecutor(AsyncTask.THREAD_POOL_EXECUTOR);
        Message.updateCheckRecycle(target);
        StrictMode.initThreadDefaults(info);
        if (Framework.API >= 29) {
            android.util.UtilConfig.setThrowExceptionForUpperArrayOutOfBounds(target >= Build.VERSION_CODES.Q);
            android.graphics.Compatibility.setTargetSdkVersion(target);
        } else {
            Reflect.set(android.graphics.ImageDecoder.class, "sApiLevel", target);
        }
    }

    private static void applyConfiguration(Configuration configuration) {
        CompatibilityInfo compatibility = CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO;
        Reflect.set(thread, "mConfiguration", new Configuration(configuration));
        Reflect.set(thread, "mCurDefaultDisplayDpi", configuration.densityDpi);
        LocaleList.setDefault(configuration.getLocales());
        Bitmap.setDefaultDensity(configuration.densityDpi);
        if (Framework.API >= 31) {
            Object controller = Reflect.get(thread, "mConfigurationController");
            Reflect.call(controller, "setConfiguration", configuration);
            Reflect.call(controller, "setCompatConfiguration", configuration);
            Reflect.set(thread, "mCompatibilityInfo", compatibility);
            ResourcesManager.getInstance().applyConfigurationToResources(configuration, compatibility);
        } else {
            Reflect.set(thread, "mCompatConfiguration", new Configuration(configuration));
            Reflect.call(
                    ResourcesManager.getInstance(),
                    "applyConfigurationToResourcesLocked",
                    configuration,
                    compatibility);
        }
    }

    private static void giveClassLoader(LoadedApk apk) {
        boolean own = apk.getPackageName().equals(InstalledApp.name());
        ClassLoader classes = own ? loader : AppProcess.class.getClassLoader();
        Reflect.set(apk, "mClassLoader", classes);
        Reflect.setIfPresent(apk, "mDefaultClassLoader", classes);
        Reflect.set(
                apk, "mAppComponentFactory", Reflect.call(apk, "createAppFactory", apk.getApplicationInfo(), classes));
    }

    private static ActivityManager.RunningAppProcessInfo describe(ActivityManager.RunningAppProcessInfo process) {
        process.processName = InstalledApp.name();
        process.pkgList = new String[] {InstalledApp.name()};
        process.pid = pid;
        process.uid = InstalledApp.UID;
        process.importance = ActivityManager.RunningAppProcessInfo.IMPORTANCE_FOREGROUND;
        return process;
    }

    private static void describe(ActivityManager.MemoryInfo memory) {
        memory.totalMem = 4L << 30;
        memory.availMem = 2L << 30;
        memory.threshold = 200L << 20;
    }
}
