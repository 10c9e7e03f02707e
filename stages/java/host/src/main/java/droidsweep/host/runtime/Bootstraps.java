package droidsweep.host.runtime;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.robolectric.internal.bytecode.RobolectricInternals;
import org.robolectric.internal.bytecode.ShadowedObject;

/**
 * Links what is still dynamic in prelinked classes. Robolectric's own bootstraps allow shadows to change between tests,
 * and pay for that on every call; here the choice is final.
 */
public final class Bootstraps {
    private Bootstraps() {}

    public static CallSite bootstrapInit(MethodHandles.Lookup caller, String name, MethodType type) {
        return new ConstantCallSite(
                RobolectricInternals.getShadowCreator(caller.lookupClass()).asType(type));
    }

    public static CallSite bootstrapStatic(
            MethodHandles.Lookup caller, String name, MethodType type, MethodHandle original, int isNative)
            throws IllegalAccessException {
        MethodHandle found =
                RobolectricInternals.findShadowMethodHandle(caller.lookupClass(), name, type, true, isNative != 0);
        return new ConstantCallSite((found == null ? original : found).asType(type));
    }

    public static CallSite bootstrap(
            MethodHandles.Lookup caller, String name, MethodType type, MethodHandle original, int isNative)
            throws ReflectiveOperationException {
        Class<?> owner = caller.lookupClass();
        MethodHandle found = RobolectricInternals.findShadowMethodHandle(owner, name, type, false, isNative != 0);
        if (found == null) return new ConstantCallSite(original.asType(type));
        Class<?> receiver = found.type().parameterType(0);
        if (receiver != owner) {
            MethodHandle shadowOf = MethodHandles.lookup()
                    .findVirtual(ShadowedObject.class, "$$robo$getData", MethodType.methodType(Object.class));
            found = MethodHandles.filterArguments(found, 0, shadowOf.asType(MethodType.methodType(receiver, owner)));
        }
        return new ConstantCallSite(found.asType(type));
    }
}
