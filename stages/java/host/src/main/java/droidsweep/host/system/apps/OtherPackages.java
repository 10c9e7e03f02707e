package droidsweep.host.system.apps;

import android.content.ComponentName;
import android.content.IntentFilter;
import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.content.pm.InstallSourceInfo;
import android.content.pm.PackageInfo;
import android.content.pm.ParceledListSlice;
import android.content.pm.ResolveInfo;
import android.content.res.Resources;
import android.os.Parcelable;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.packages.PackageService;
import droidsweep.host.packages.Signatures;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Patches;
import droidsweep.host.system.google.PlayServices;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The package manager's answers about other apps. Departure: all are visible, whatever the manifest's queries. */
public final class OtherPackages {
    private static final int FIRST_UID = 10_001;
    private static final long INSTALLED_AT = 1_700_000_000_000L;

    private OtherPackages() {}

    static void install() {
        Binders.packageManager()
                .on("getApplicationInfo", call -> orOther(call, call.arg(0), app -> applicationInfo(app.packageName)))
                .on("getPackageInfo", call -> orOther(call, call.arg(0), OtherPackages::packageInfo))
                .on(
                        "getActivityInfo",
                        call -> orOther(call, call.<ComponentName>arg(0).getPackageName(), OtherPackages::activityInfo))
                .on(
                        "getInstalledApplications",
                        call -> extend(call, others().map(app -> applicationInfo(app.packageName))))
                .on("getInstalledPackages", call -> extend(call, others().map(OtherPackages::packageInfo)))
                .on("queryIntentActivities", call -> extend(call, resolve(call)))
                .on("queryIntentActivityOptions", call -> PackageService.slice(List.of()))
                .on(
                        "resolveIntent",
                        call -> call.proceed() instanceof ResolveInfo own
                                ? own
                                : resolve(call).findFirst().orElse(null))
                .on("getInstallSourceInfo", call -> new InstallSourceInfo(null, null, null, null))
                .on("getPackageInstaller", call -> new Binders.Service("android.content.pm.IPackageInstaller").proxy());
        // They have no files of their own, so their labels are literal and their resources are the platform's.
        Patches.replace(
                "android.app.ApplicationPackageManager#getResourcesForApplication",
                call -> call.arg(0) instanceof ApplicationInfo info && find(info.packageName) != null
                        ? Resources.getSystem()
                        : call.proceed());
    }

    public static ApplicationInfo applicationInfo(String packageName) {
        OtherApp app = find(packageName);
        ApplicationInfo info = new ApplicationInfo();
        info.packageName = info.processName = packageName;
        info.nonLocalizedLabel = app == null ? packageName : app.label;
        info.uid = FIRST_UID + (app == null ? OtherApps.ALL.size() : OtherApps.ALL.indexOf(app));
        info.flags = ApplicationInfo.FLAG_SYSTEM | ApplicationInfo.FLAG_INSTALLED;
        info.targetSdkVersion = Framework.API;
        info.icon = android.R.drawable.sym_def_app_icon;
        info.sourceDir = info.publicSourceDir = System.getProperty("droidsweep.resources");
        info.dataDir = "/data/user/0/" + packageName;
        return info;
    }

    private static Stream<OtherApp> others() {
        return OtherApps.ALL.stream()
                .filter(app -> !app.packageName.equals("android") && !app.packageName.equals(InstalledApp.name()));
    }

    private static OtherApp find(String packageName) {
        return others().filter(app -> app.packageName.equals(packageName))
                .findFirst()
                .orElse(null);
    }

    private static Object orOther(Call call, String packageName, Function<OtherApp, Object> describe) throws Throwable {
        OtherApp app = find(packageName);
        return app == null ? call.proceed() : describe.apply(app);
    }

    @SuppressWarnings("unchecked") // the binder method decides the type of the list
    private static <T extends Parcelable> Object extend(Call call, Stream<T> more) throws Throwable {
        return PackageService.slice(Stream.concat(((ParceledListSlice<T>) call.proceed()).getList().stream(), more)
                .toList());
    }

    private static Stream<ResolveInfo> resolve(Call call) {
        return OtherApps.matching(call.arg(0), call.arg(1)).stream().map(app -> {
            ResolveInfo info = new ResolveInfo();
            info.activityInfo = activityInfo(app);
            info.isDefault = true;
            info.filter = new IntentFilter();
            return info;
        });
    }

    private static ActivityInfo activityInfo(OtherApp app) {
        ActivityInfo info = new ActivityInfo();
        info.applicationInfo = applicationInfo(app.packageName);
        info.packageName = info.processName = app.packageName;
        info.name = app.activity();
        info.nonLocalizedLabel = app.label;
        info.exported = true;
        return info;
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static PackageInfo packageInfo(OtherApp app) {
        PackageInfo info = new PackageInfo();
        info.packageName = app.packageName;
        info.applicationInfo = applicationInfo(app.packageName);
        info.activities = new ActivityInfo[] {activityInfo(app)};
        Signatures.addPlatforms(info);
        info.versionName = "1.0";
        info.versionCode = 1;
        info.firstInstallTime = info.lastUpdateTime = INSTALLED_AT;
        PlayServices.describe(info);
        return info;
    }
}
