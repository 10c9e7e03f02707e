package droidsweep.host.packages;

import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ApplicationInfo;
import android.content.pm.FeatureInfo;
import android.content.pm.PackageInfo;
import android.content.pm.PackageParser;
import android.content.pm.ParceledListSlice;
import android.content.pm.ResolveInfo;
import android.os.Parcelable;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Patches;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The package manager's answers about the app itself and about the platform. */
public final class PackageService {
    private static final String PLATFORM = "android";
    private static final List<String> FEATURES = List.of(
            "android.hardware.touchscreen",
            "android.hardware.touchscreen.multitouch",
            "android.hardware.faketouch",
            "android.hardware.screen.portrait",
            "android.hardware.screen.landscape",
            "android.hardware.wifi",
            "android.hardware.location",
            "android.hardware.location.gps",
            "android.hardware.location.network",
            "android.hardware.audio.output",
            "android.software.app_widgets",
            "android.software.webview");

    private PackageService() {}

    @SuppressWarnings("deprecation") // PackageParser is the one manifest parser that every API level has
    public static void install() {
        CompatChanges.install();
        Patches.useRealCode("android.content.pm.SigningInfo");
        Events.WIPE.add(InstalledApp.enabledSettings::clear);
        Patches.replace("android.os.Process#myUid", call -> InstalledApp.UID);
        if (Framework.API >= 30) Binders.service("permissionmgr", "android.permission.IPermissionManager");
        Binders.Service service = Binders.packageManager()
                .on("getApplicationInfo", call -> applicationInfo(call.arg(0)))
                .on("getPackageInfo", call -> packageInfo(call.arg(0), call.flags(1)))
                .on("getInstalledPackages", call -> slice(List.of(InstalledApp.packageInfo(call.flags(0)))))
                .on("getInstalledApplications", call -> slice(List.of(InstalledApp.applicationInfo())))
                .on("getPackageUid", call -> InstalledApp.name().equals(call.arg(0)) ? InstalledApp.UID : -1)
                .on("getPackagesForUid", call -> new String[] {nameForUid(call.arg(0))})
                .on("getNameForUid", call -> nameForUid(call.arg(0)))
                .on("isPackageAvailable", call -> applicationInfo(call.arg(0)) != null)
                .on("getTargetSdkVersion", call -> InstalledApp.targetSdk())
                .on("hasSystemFeature", call -> FEATURES.contains(call.<String>arg(0)))
                .on(
                        "getSystemAvailableFeatures",
                        call -> slice(
                                FEATURES.stream().map(PackageService::feature).toList()))
                .on("getComponentEnabledSetting", call -> InstalledApp.enabledSettings.get(call.<ComponentName>arg(0)))
                .run("setComponentEnabledSetting", call -> InstalledApp.enabledSettings.put(call.arg(0), call.arg(1)));
        components(
                service, "getActivityInfo", "queryIntentActivities", "resolveIntent", manifest -> manifest.activities);
        components(service, "getServiceInfo", "queryIntentServices", "resolveService", manifest -> manifest.services);
        components(service, "getReceiverInfo", "queryIntentReceivers", null, manifest -> manifest.receivers);
        components(service, "getProviderInfo", "queryIntentContentProviders", null, manifest -> manifest.providers);
    }

    public static <T extends Parcelable> ParceledListSlice<T> slice(List<T> items) {
        return new ParceledListSlice<>(new ArrayList<>(items));
    }

    @SuppressWarnings("deprecation") // PackageParser is the one manifest parser that every API level has
    private static void components(
            Binders.Service service,
            String get,
            String query,
            String resolve,
            Function<PackageParser.Package, List<? extends PackageParser.Component<?>>> kind) {
        Function<Call, List<ResolveInfo>> matches = call -> InstalledApp.resolve(
                kind.apply(InstalledApp.manifest()), call.first(Intent.class), call.arg(1), call.flags(2));
        service.on(get, call -> InstalledApp.find(kind.apply(InstalledApp.manifest()), call.arg(0), call.flags(1)));
        service.on(query, call -> slice(matches.apply(call)));
        if (resolve != null)
            service.on(resolve, call -> matches.apply(call).stream().findFirst().orElse(null));
    }

    private static String nameForUid(int uid) {
        return uid == InstalledApp.UID ? InstalledApp.name() : PLATFORM;
    }

    private static ApplicationInfo applicationInfo(String name) {
        if (InstalledApp.name().equals(name)) return InstalledApp.applicationInfo();
        if (!PLATFORM.equals(name)) return null;
        ApplicationInfo info = new ApplicationInfo();
        info.packageName = info.processName = PLATFORM;
        info.flags = ApplicationInfo.FLAG_SYSTEM | ApplicationInfo.FLAG_INSTALLED;
        info.uid = android.os.Process.SYSTEM_UID;
        return info;
    }

    private static PackageInfo packageInfo(String name, int flags) {
        if (InstalledApp.name().equals(name)) return InstalledApp.packageInfo(flags);
        if (!PLATFORM.equals(name)) return null;
        PackageInfo info = new PackageInfo();
        info.packageName = PLATFORM;
        info.applicationInfo = applicationInfo(PLATFORM);
        Signatures.addPlatforms(info);
        return info;
    }

    private static FeatureInfo feature(String name) {
        FeatureInfo feature = new FeatureInfo();
        feature.name = name;
        return feature;
    }
}
