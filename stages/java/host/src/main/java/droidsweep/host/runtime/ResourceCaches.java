package droidsweep.host.runtime;

import android.content.res.ApkAssets;
import android.content.res.AssetManager;
import dalvik.system.VMRuntime;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.robolectric.res.android.CppAssetManager2;
import org.robolectric.res.android.Registries;
import org.robolectric.shadow.api.Shadow;

/** Keeps what every process of the app would read again, and lets go of what only one of them needs. */
final class ResourceCaches {
    private static final Map<List<String>, Object> compiledXml = new ConcurrentHashMap<>();
    private static final Set<Long> ofProcess = ConcurrentHashMap.newKeySet();

    private ResourceCaches() {}

    static void install() {
        String manager = "android.content.res.AssetManager#";
        Patches.replace(manager + "openXmlBlockAsset", ResourceCaches::openXml);
        Patches.replace(manager + "nativeCreate", call -> {
            Long created = (Long) call.proceed();
            ofProcess.add(created);
            return created;
        });
        // Robolectric holds these until a finalizer has run, by when they have been copied into the old generation.
        Events.PROCESS_END.add(() -> {
            for (long id : ofProcess) {
                CppAssetManager2 assets = Registries.NATIVE_ASSET_MANAGER_REGISTRY.peekNativeObject(id);
                if (assets != null) Reflect.call(assets, "InvalidateCaches", -1);
            }
            ofProcess.clear();
            // It would keep the address of every TypedArray's data for ever.
            Map<Long, Reference<?>> arrays =
                    Reflect.get(Shadow.extract(VMRuntime.getRuntime()), "nonMovableArraysReverse");
            arrays.values().removeIf(array -> array.refersTo(null));
        });
    }

    /** A block does not change once it is read, and parsers of any number may share it. */
    private static Object openXml(Call call) throws Throwable {
        ApkAssets[] apks = call.<AssetManager>self().getApkAssets();
        int cookie = call.args().length == 2 ? call.<Integer>arg(0) : 0;
        if (cookie < 1 || cookie > apks.length) return call.proceed();
        List<String> key = List.of(apks[cookie - 1].getAssetPath(), call.arg(1));
        Object block = compiledXml.get(key);
        if (block != null) return block;
        block = call.proceed();
        Reflect.set(block, "mOpenCount", Reflect.<Integer>get(block, "mOpenCount") + 1); // so that it is never freed
        Reflect.set(block, "mAssets", null);
        compiledXml.put(key, block);
        return block;
    }
}
