package droidsweep.host.runtime;

import org.robolectric.res.android.CppAssetManager2;
import org.robolectric.res.android.Registries;

/**
 * Moves a theme to the resources of a new configuration, for an activity that handles the change itself. Robolectric
 * lacks this native method, and a copy of a theme that stayed behind loses all of the app's attributes.
 */
final class ThemeRebase {
    private ThemeRebase() {}

    static void install() {
        Patches.run("android.content.res.AssetManager#nativeThemeRebase", call -> {
            CppAssetManager2.Theme theme = Registries.NATIVE_THEME9_REGISTRY.getNativeObject(call.<Long>arg(1));
            Reflect.set(
                    theme,
                    "asset_manager_",
                    Registries.NATIVE_ASSET_MANAGER_REGISTRY.getNativeObject(call.<Long>arg(0)));
            theme.Clear();
            int[] styles = call.arg(2);
            boolean[] force = call.arg(3);
            for (int i = 0; i < call.<Integer>arg(4); i++) theme.ApplyStyle(styles[i], force[i]);
        });
    }
}
