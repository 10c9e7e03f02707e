package droidsweep.host.system.services;

import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.runtime.Patches;
import java.util.Collections;

/**
 * DexClassLoader and its kin find no class, as on a phone that cannot read the file. SDKs for ads expect that, and go on.
 * An app that does not has met a device limit.
 */
public final class CodeLoaders {
    private static final String LOADER = "dalvik.system.BaseDexClassLoader#";

    private CodeLoaders() {}

    public static void install() {
        Patches.skip(
                LOADER + "__constructor__", LOADER + "findResource", LOADER + "findLibrary", LOADER + "getPackage");
        Patches.replace(LOADER + "findResources", call -> Collections.emptyEnumeration());
        Patches.replace(LOADER + "toString", call -> call.self().getClass().getName() + "[DexPathList[]]");
        Patches.run(LOADER + "findClass", call -> {
            throw new ClassNotFoundException(DeviceLimit.PREFIX + "it loads code at run time, for " + call.arg(0));
        });
    }
}
