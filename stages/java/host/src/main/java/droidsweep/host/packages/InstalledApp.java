package droidsweep.host.packages;

import android.content.ComponentName;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.content.pm.ComponentInfo;
import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import android.content.pm.PackageParser;
import android.content.pm.ProviderInfo;
import android.content.pm.ResolveInfo;
import android.content.pm.ServiceInfo;
import android.os.Bundle;
import droidsweep.host.process.Disk;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Reflect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The app under test, as the package manager knows it. Every info that it hands out is a copy. */
@SuppressWarnings("deprecation") // PackageParser is the one manifest parser that every API level has
public final class InstalledApp {
    public static final int UID = 10_123;

    private static final long INSTALLED_AT = 1_749_900_000_000L;

    static final Map<ComponentName, Integer> enabledSettings = new ConcurrentHashMap<>();
    private static PackageParser.Package parsed;

    private InstalledApp() {}

    /** The base APK comes first. */
    public static void load(List<Path> apks) throws PackageParser.PackageParserException {
        parsed = new PackageParser().parsePackage(apks.get(0).toFile(), 0);
        ApplicationInfo info = parsed.applicationInfo;
        info.uid = UID;
        info.flags |= ApplicationInfo.FLAG_INSTALLED;
        info.sourceDir = info.publicSourceDir = apks.get(0).toString();
        info.dataDir = info.credentialProtectedDataDir = Disk.dataFolder(name()).getPath();
        info.deviceProtectedDataDir = Disk.deviceProtectedFolder(name()).getPath();
        info.nativeLibraryDir = Disk.locate("/data/app/" + name() + "/lib");
        Reflect.call(info, "setVersionCode", parsed.getLongVersionCode());
        if (apks.size() == 1) return;
        List<Path> splits = apks.subList(1, apks.size());
        info.splitSourceDirs =
                info.splitPublicSourceDirs = splits.stream().map(Path::toString).toArray(String[]::new);
        info.splitNames =
                splits.stream().map(split -> split.getFileName().toString()).toArray(String[]::new);
    }

    /** The manifest. Do not change it. */
    public static PackageParser.Package manifest() {
        return parsed;
    }

    public static String name() {
        return parsed.packageName;
    }

    public static int targetSdk() {
        return parsed == null ? Framework.API : parsed.applicationInfo.targetSdkVersion;
    }

    public static ApplicationInfo applicationInfo() {
        ApplicationInfo info = new ApplicationInfo(parsed.applicationInfo);
        info.metaData = copy(parsed.mAppMetaData);
        return info;
    }

    public static PackageInfo packageInfo(int flags) {
        Object state = Framework.API >= 33
                ? Reflect.get(Reflect.type("android.content.pm.pkg.FrameworkPackageUserState"), "DEFAULT")
                : Reflect.make(Reflect.type("android.content.pm.PackageUserState"));
        int components = PackageManager.GET_ACTIVITIES
                | PackageManager.GET_RECEIVERS
                | PackageManager.GET_SERVICES
                | PackageManager.GET_PROVIDERS;
        PackageInfo info = Reflect.call(
                PackageParser.class,
                "generatePackageInfo",
                parsed,
                new int[0],
                flags & ~components,
                INSTALLED_AT,
                INSTALLED_AT,
                new HashSet<>(parsed.requestedPermissions),
                state);
        info.applicationInfo = applicationInfo();
        if ((flags & PackageManager.GET_ACTIVITIES) != 0) {
            info.activities = all(parsed.activities, flags, new ActivityInfo[0]);
        }
        if ((flags & PackageManager.GET_RECEIVERS) != 0)
            info.receivers = all(parsed.receivers, flags, new ActivityInfo[0]);
        if ((flags & PackageManager.GET_SERVICES) != 0) info.services = all(parsed.services, flags, new ServiceInfo[0]);
        if ((flags & PackageManager.GET_PROVIDERS) != 0)
            info.providers = all(parsed.providers, flags, new ProviderInfo[0]);
        Signatures.addTo(info, flags);
        return info;
    }

    /** The enabled providers, in the order in which they start. */
    public static List<ProviderInfo> providers() {
        List<ProviderInfo> providers = new ArrayList<>();
        for (PackageParser.Provider provider : parsed.providers) {
            if (isEnabled(provider, 0)) providers.add((ProviderInfo) infoOf(provider));
        }
        providers.sort(Comparator.comparingInt(provider -> -provider.initOrder));
        return providers;
    }

    /** The info of the one so named among {@code components}, which is a list of {@link #manifest}; else null. */
    @SuppressWarnings("unchecked") // each kind of component has its own class of info
    public static <T extends ComponentInfo> T find(
            List<? extends PackageParser.Component<?>> components, ComponentName name, int flags) {
        for (PackageParser.Component<?> component : components) {
            if (component.getComponentName().equals(name) && isEnabled(component, flags)) return (T) infoOf(component);
        }
        return null;
    }

    /** Those of {@code components} that take the intent, the best first. */
    public static List<ResolveInfo> resolve(
            List<? extends PackageParser.Component<?>> components, Intent given, String type, int flags) {
        Intent intent = given.getComponent() == null && given.getSelector() != null ? given.getSelector() : given;
        List<ResolveInfo> found = new ArrayList<>();
        if (intent.getComponent() != null) {
            ComponentInfo info = find(components, intent.getComponent(), flags);
            if (info != null) found.add(resolved(info, null, 0));
        } else if (intent.getPackage() == null || intent.getPackage().equals(name())) {
            for (PackageParser.Component<?> component : components) {
                ResolveInfo match = isEnabled(component, flags) ? match(component, intent, type, flags) : null;
                if (match != null) found.add(match);
            }
            found.sort(Comparator.comparingInt(match -> -match.priority));
        }
        return found;
    }

    private static ResolveInfo match(PackageParser.Component<?> component, Intent intent, String type, int flags) {
        if (intent.getAction() == null && intent.getData() == null && type == null) return null;
        for (IntentFilter filter : component.intents) {
            if ((flags & PackageManager.MATCH_DEFAULT_ONLY) != 0 && !filter.hasCategory(Intent.CATEGORY_DEFAULT))
                continue;
            int match = filter.match(
                    intent.getAction(),
                    type,
                    intent.getScheme(),
                    intent.getData(),
                    intent.getCategories(),
                    "PackageManager");
            if (match >= 0) return resolved(infoOf(component), filter, match);
        }
        return null;
    }

    private static ResolveInfo resolved(ComponentInfo info, IntentFilter filter, int match) {
        ResolveInfo resolved = new ResolveInfo();
        if (info instanceof ActivityInfo activity) resolved.activityInfo = activity;
        if (info instanceof ServiceInfo service) resolved.serviceInfo = service;
        if (info instanceof ProviderInfo provider) resolved.providerInfo = provider;
        resolved.match = match;
        if (filter instanceof PackageParser.IntentInfo declared) {
            resolved.filter = new IntentFilter(filter);
            resolved.priority = filter.getPriority();
            resolved.isDefault = declared.hasDefault;
            resolved.labelRes = declared.labelRes;
            resolved.nonLocalizedLabel = declared.nonLocalizedLabel;
            resolved.icon = declared.icon;
        }
        return resolved;
    }

    private static <T> T[] all(List<? extends PackageParser.Component<?>> components, int flags, T[] empty) {
        T[] infos = components.stream()
                .filter(component -> isEnabled(component, flags))
                .map(InstalledApp::infoOf)
                .toList()
                .toArray(empty);
        return infos.length == 0 ? null : infos;
    }

    private static boolean isEnabled(PackageParser.Component<?> component, int flags) {
        if ((flags & PackageManager.MATCH_DISABLED_COMPONENTS) != 0) return true;
        int setting = enabledSettings.getOrDefault(component.getComponentName(), 0);
        return setting == PackageManager.COMPONENT_ENABLED_STATE_DEFAULT
                ? Reflect.<ComponentInfo>get(component, "info").enabled
                : setting == PackageManager.COMPONENT_ENABLED_STATE_ENABLED;
    }

    private static ComponentInfo infoOf(PackageParser.Component<?> component) {
        ComponentInfo info;
        if (component instanceof PackageParser.Activity activity) info = new ActivityInfo(activity.info);
        else if (component instanceof PackageParser.Service service) info = new ServiceInfo(service.info);
        else info = new ProviderInfo(((PackageParser.Provider) component).info);
        info.metaData = copy(component.metaData);
        info.applicationInfo = applicationInfo();
        return info;
    }

    private static Bundle copy(Bundle bundle) {
        return bundle == null ? null : new Bundle(bundle);
    }
}
