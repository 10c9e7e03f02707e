package droidsweep.host.runtime;

import droidsweep.host.linking.Plan;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.robolectric.Shadows;
import org.robolectric.annotation.Filter;
import org.robolectric.annotation.Implementation;
import org.robolectric.internal.bytecode.ShadowInfo;

/** Works out the {@link Plan} for the patches and shadows that have been chosen. */
public final class Planner {
    private Planner() {}

    public static Plan plan() {
        Shadows provider = new Shadows();
        Set<String> candidates = new TreeSet<>(provider.getShadowPickerMap().keySet());
        provider.getShadows().forEach(shadow -> candidates.add(binaryName(shadow.getKey())));
        Plan plan = new Plan();
        for (String name : candidates) {
            Class<?> type = Reflect.typeIfPresent(name);
            ShadowInfo shadow = type == null
                    ? null
                    : PatchClassHandler.SHADOWS.getShadowInfo(type, new PatchClassHandler.Matcher(Framework.API));
            if (shadow != null) plan.addShadow(name, shadow.callNativeMethodsByDefault, methodsOf(shadow));
        }
        for (String method : Patches.patched()) {
            int hash = method.indexOf('#');
            plan.addPatch(method.substring(0, hash), method.substring(hash + 1));
        }
        return plan;
    }

    /** Robolectric lists an inner class by its canonical name. */
    private static String binaryName(String canonical) {
        String name = canonical;
        while (name.matches(".*\\.[A-Z][^.]*\\.[^.]+")) name = name.replaceFirst("\\.([^.]+)$", "\\$$1");
        return name;
    }

    private static Set<String> methodsOf(ShadowInfo shadow) {
        Set<String> names = new HashSet<>();
        for (Class<?> type = Reflect.type(shadow.shadowClassName); type != Object.class; type = type.getSuperclass()) {
            for (Method method : declaredMethods(type)) {
                names.add(method.getName());
                Implementation implementation = method.getAnnotation(Implementation.class);
                Filter filter = method.getAnnotation(Filter.class);
                if (implementation != null)
                    names.add(implementation.methodName().trim());
                if (filter != null) names.add(filter.methodName().trim());
            }
        }
        names.remove("");
        return names;
    }

    private static Method[] declaredMethods(Class<?> shadow) {
        try {
            return shadow.getDeclaredMethods();
        } catch (NoClassDefFoundError namesALaterLevel) {
            return new Method[0]; // Robolectric could not link this shadow either.
        }
    }
}
