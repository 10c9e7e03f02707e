package droidsweep.host.system.permissions;

import android.content.pm.PackageManager;
import android.content.pm.PackageParser;
import android.content.pm.PermissionGroupInfo;
import android.content.pm.PermissionInfo;
import droidsweep.host.actions.Actions;
import droidsweep.host.actions.LifecycleActions;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.process.AppProcess;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.ResetOptions;
import droidsweep.host.system.common.ApiLevels;
import droidsweep.host.system.common.PersistentState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which permissions the app holds. The platform's are named with or without their prefix. */
public final class Permissions {
    /** What the user has decided. With no decision, the policy of the reset holds. */
    enum Decision {
        GRANTED,
        REVOKED,
        DENIED_ONCE,
        DENIED_FOR_GOOD
    }

    /** The key comes with the value. */
    private static final Map<String, String> IMPLIED =
            Map.of("READ_EXTERNAL_STORAGE", "WRITE_EXTERNAL_STORAGE", "ACCESS_COARSE_LOCATION", "ACCESS_FINE_LOCATION");

    private static final PersistentState<HashMap<String, Decision>> decisions =
            new PersistentState<>("permissions", HashMap::new);
    private static final List<Runnable> listeners = new ArrayList<>();

    private Permissions() {}

    public static void install() {
        Call.Handler check =
                call -> has(call.arg(0)) ? PackageManager.PERMISSION_GRANTED : PackageManager.PERMISSION_DENIED;
        Patches.replace(
                "android.app.ContextImpl#checkPermission",
                call -> call.arg(0) == null ? call.proceed() : check.handle(call));
        Patches.replace("android.app.ApplicationPackageManager#checkPermission", check);
        Patches.replace(
                "android.app.ApplicationPackageManager#shouldShowRequestPermissionRationale",
                call -> decision(call.arg(0)) == Decision.DENIED_ONCE);
        Patches.replace("android.app.ApplicationPackageManager#getPermissionInfo", call -> describe(call.arg(0)));
        Patches.replace(
                "android.app.ApplicationPackageManager#getPermissionGroupInfo", call -> describeGroup(call.arg(0)));
        Patches.replace("android.permission.PermissionManager#checkPackageNamePermission", check);
        Binders.activityManager().on("checkPermission checkPermissionForDevice", check);
        Binders.packageManager()
                .on("checkPermission checkUidPermission", check)
                .on("getPermissionControllerPackageName", call -> PermissionPrompt.PACKAGE);
        PermissionChecks.install();
        Actions.register("set-permission", request -> set(request.text("permission"), request.flag("granted")));
        Events.CLEAR_DATA.add(decisions::clear);
    }

    public static boolean has(String permission) {
        if (permission == null) return false;
        String name = PermissionGroups.shorten(permission);
        if (!isRequested(name)) return IMPLIED.containsKey(name) && has(IMPLIED.get(name));
        if (!isUsersChoice(name)) return !PermissionGroups.PRIVILEGED.contains(name);
        Decision decision = decision(name);
        if (decision != null) return decision == Decision.GRANTED;
        String policy = ResetOptions.current.permissions();
        return PermissionGroups.SPECIAL.contains(name) ? !policy.equals("deny") : policy.equals("grant");
    }

    /** Throws as a phone does, unless the app holds one of them. */
    public static void enforce(String what, String... anyOf) {
        if (Stream.of(anyOf).anyMatch(Permissions::has)) return;
        String needed =
                Stream.of(anyOf).map(name -> PermissionGroups.PREFIX + name).collect(Collectors.joining(" or "));
        throw PlatformExceptions.mark(new SecurityException("Permission Denial: " + what + " requires " + needed));
    }

    public static boolean isRequested(String name) {
        List<String> requested = InstalledApp.manifest().requestedPermissions;
        return requested.contains(PermissionGroups.PREFIX + name) || requested.contains(name);
    }

    public static void onChange(Runnable listener) {
        listeners.add(listener);
    }

    static Decision decision(String permission) {
        return decisions.get().get(PermissionGroups.shorten(permission));
    }

    static void decide(String permission, Decision decision) {
        decisions.change(all -> all.put(PermissionGroups.shorten(permission), decision));
        listeners.forEach(Runnable::run);
    }

    /** An app that targets a level before runtime permissions gets them all when it is installed. */
    private static boolean isUsersChoice(String name) {
        return ApiLevels.both(23)
                && (PermissionGroups.groupOf(name) != null || PermissionGroups.SPECIAL.contains(name));
    }

    private static void set(String permission, boolean granted) {
        if (!isUsersChoice(PermissionGroups.shorten(permission))) return;
        boolean lost = !granted && has(permission) && AppProcess.isRunning();
        if (lost) LifecycleActions.killInBackground();
        decide(permission, granted ? Decision.GRANTED : Decision.REVOKED);
        if (lost) LifecycleActions.launch();
    }

    @SuppressWarnings("deprecation") // PackageParser is the one manifest parser that every API level has
    private static PermissionInfo describe(String permission) throws PackageManager.NameNotFoundException {
        for (PackageParser.Permission own : InstalledApp.manifest().permissions) {
            if (own.info.name.equals(permission)) return new PermissionInfo(own.info);
        }
        if (!permission.startsWith(PermissionGroups.PREFIX)) throw new PackageManager.NameNotFoundException(permission);
        String group = PermissionGroups.groupOf(PermissionGroups.shorten(permission));
        PermissionInfo info = new PermissionInfo();
        info.packageName = "android";
        info.name = permission;
        info.nonLocalizedLabel = PermissionGroups.shorten(permission);
        info.group = group == null ? null : "android.permission-group." + group;
        info.protectionLevel = group == null ? PermissionInfo.PROTECTION_NORMAL : PermissionInfo.PROTECTION_DANGEROUS;
        return info;
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static PermissionGroupInfo describeGroup(String group) throws PackageManager.NameNotFoundException {
        if (group == null || !group.startsWith("android.permission-group.")) {
            throw new PackageManager.NameNotFoundException(group);
        }
        PermissionGroupInfo info = new PermissionGroupInfo();
        info.packageName = "android";
        info.name = group;
        info.nonLocalizedLabel = group.substring(group.lastIndexOf('.') + 1);
        return info;
    }
}
