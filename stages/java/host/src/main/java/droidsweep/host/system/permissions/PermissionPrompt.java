package droidsweep.host.system.permissions;

import android.app.Activity;
import android.content.Intent;
import android.content.pm.PackageManager;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.ResetOptions;
import droidsweep.host.system.permissions.Permissions.Decision;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The system's prompt: one page for each group of permissions that is still the user's to decide. */
public final class PermissionPrompt {
    static final String PACKAGE =
            Framework.API >= 29 ? "com.android.permissioncontroller" : "com.android.packageinstaller";

    private final ForeignScreen screen = new ForeignScreen(PACKAGE + ".permission.ui.GrantPermissionsActivity", true);
    private final String[] asked;
    private final Map<String, List<String>> open = new LinkedHashMap<>();

    private PermissionPrompt(String[] asked) {
        this.asked = asked;
        for (String permission : asked) {
            if (!needsAnswer(permission)) continue;
            open.computeIfAbsent(
                            PermissionGroups.groupOf(PermissionGroups.shorten(permission)), group -> new ArrayList<>())
                    .add(permission);
        }
    }

    public static ForeignScreen open(Intent request) {
        PermissionPrompt prompt =
                new PermissionPrompt(request.getStringArrayExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES));
        return prompt.screen.onBack(prompt::finish).onShown(prompt::next);
    }

    private static boolean needsAnswer(String permission) {
        if (permission == null
                || Permissions.has(permission)
                || ResetOptions.current.permissions().equals("deny")) return false;
        String name = PermissionGroups.shorten(permission);
        return PermissionGroups.groupOf(name) != null
                && Permissions.isRequested(name)
                && Permissions.decision(name) != Decision.DENIED_FOR_GOOD;
    }

    private void next() {
        if (open.isEmpty()) {
            finish();
            return;
        }
        String group = open.keySet().iterator().next();
        screen.page("Allow this app to access " + group.toLowerCase(Locale.ROOT).replace('_', ' ') + "?")
                .button(PACKAGE + ":id/permission_allow_button", "Allow", () -> answer(group, true))
                .button(
                        PACKAGE + ":id/permission_deny_button",
                        Framework.API >= 31 ? "Don’t allow" : "Deny",
                        () -> answer(group, false));
    }

    private void answer(String group, boolean allow) {
        for (String permission : open.remove(group)) {
            boolean again = Framework.API >= 30 && Permissions.decision(permission) == Decision.DENIED_ONCE;
            Permissions.decide(
                    permission, allow ? Decision.GRANTED : again ? Decision.DENIED_FOR_GOOD : Decision.DENIED_ONCE);
        }
        next();
    }

    private void finish() {
        int[] results = Stream.of(asked)
                .mapToInt(permission -> Permissions.has(permission)
                        ? PackageManager.PERMISSION_GRANTED
                        : PackageManager.PERMISSION_DENIED)
                .toArray();
        screen.finish(
                Activity.RESULT_OK,
                new Intent(PackageManager.ACTION_REQUEST_PERMISSIONS)
                        .putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES, asked)
                        .putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_RESULTS, results));
    }
}
