package droidsweep.host.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.robolectric.Shadows;
import org.robolectric.android.AndroidSdkShadowMatcher;
import org.robolectric.internal.bytecode.Interceptors;
import org.robolectric.internal.bytecode.ShadowInfo;
import org.robolectric.internal.bytecode.ShadowMap;
import org.robolectric.internal.bytecode.ShadowWrangler;
import org.robolectric.shadow.api.Shadow;

/** Links each instrumented framework method to what {@link Patches} chose for it. */
final class PatchClassHandler extends ShadowWrangler {
    /** The framework classes whose shadows are in use, and so may hold state. */
    static final Set<String> shadowedClasses = ConcurrentHashMap.newKeySet();

    static final ShadowMap SHADOWS = ShadowMap.createFromShadowProviders(List.of(new Shadows()));

    PatchClassHandler(int api, Interceptors interceptors) {
        super(SHADOWS, new Matcher(api), interceptors, List.of());
    }

    @Override
    public MethodHandle findShadowMethodHandle(
            Class<?> owner, String name, MethodType type, boolean isStatic, boolean isNative)
            throws IllegalAccessException {
        Call.Handler patch = Patches.handler(owner.getName() + "#" + name);
        if (patch == null) return super.findShadowMethodHandle(owner, name, type, isStatic, isNative);
        Patched patched = new Patched(patch, owner, name, type, isStatic, isNative);
        MethodHandle handle;
        try {
            handle = MethodHandles.lookup()
                    .bind(patched, "invoke", MethodType.methodType(Object.class, Object.class, Object[].class));
        } catch (NoSuchMethodException impossible) {
            throw new LinkageError(name, impossible);
        }
        handle = handle.asCollector(Object[].class, patched.parameters.length);
        return (isStatic ? handle.bindTo(null) : handle).asType(type);
    }

    @Override
    protected Method pickShadowMethod(Class<?> owner, String name, Class<?>[] parameters) {
        if (Patches.isRealMethod(owner.getName() + "#" + name)) return CALL_REAL_CODE;
        return super.pickShadowMethod(owner, name, parameters);
    }

    /** Stack traces are cleaned once, when a crash is reported. */
    @Override
    public <T extends Throwable> T stripStackTrace(T thrown) {
        return thrown;
    }

    private final class Patched implements Call.Handler {
        private final Call.Handler patch;
        private final Class<?> owner;
        private final String name;
        private final MethodType type;
        private final boolean isStatic;
        private final boolean isNative;
        private final Class<?>[] parameters;
        private final Object fallback;
        private Method original;
        private MethodHandle shadow;

        Patched(Call.Handler patch, Class<?> owner, String name, MethodType type, boolean isStatic, boolean isNative) {
            this.patch = patch;
            this.owner = owner;
            this.name = name;
            this.type = type;
            this.isStatic = isStatic;
            this.isNative = isNative;
            parameters = (isStatic ? type : type.dropParameterTypes(0, 1)).parameterArray();
            fallback = Reflect.defaultOf(type.returnType());
        }

        Object invoke(Object self, Object[] arguments) throws Throwable {
            Object result = patch.handle(new Call(self, parameters, arguments, this));
            return result == null ? fallback : result;
        }

        /** Runs the shadow's code if there is any, else the framework's. */
        @Override
        public Object handle(Call call) throws Throwable {
            if (original == null) resolve();
            if (shadow == null) return Reflect.invoke(original, call.self(), call.args());
            if (isStatic) return shadow.invokeWithArguments(call.args());
            Object[] arguments = new Object[parameters.length + 1];
            arguments[0] = shadow.type().parameterType(0) == owner ? call.self() : Shadow.extract(call.self());
            System.arraycopy(call.args(), 0, arguments, 1, parameters.length);
            return shadow.invokeWithArguments(arguments);
        }

        private void resolve() throws ReflectiveOperationException {
            shadow = PatchClassHandler.super.findShadowMethodHandle(owner, name, type, isStatic, isNative);
            Method method = owner.getDeclaredMethod(Shadow.directMethodName(owner.getName(), name), parameters);
            method.setAccessible(true);
            original = method;
        }
    }

    static final class Matcher extends AndroidSdkShadowMatcher {
        Matcher(int api) {
            super(api);
        }

        @Override
        public boolean matches(ShadowInfo shadow) {
            if (Patches.isRealClass(shadow.shadowedClassName) || !super.matches(shadow)) return false;
            shadowedClasses.add(shadow.shadowedClassName);
            return true;
        }
    }
}
