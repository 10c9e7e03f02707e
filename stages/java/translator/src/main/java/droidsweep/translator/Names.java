package droidsweep.translator;

import com.android.tools.smali.dexlib2.iface.reference.MethodProtoReference;
import com.android.tools.smali.dexlib2.iface.reference.MethodReference;
import java.util.List;

/** Dex names in the JVM's spelling. */
final class Names {
    private Names() {}

    static String internal(String descriptor) {
        return descriptor.charAt(0) == 'L' ? descriptor.substring(1, descriptor.length() - 1) : descriptor;
    }

    static String descriptor(MethodReference method) {
        return descriptor(method.getParameterTypes(), method.getReturnType());
    }

    static String descriptor(MethodProtoReference prototype) {
        return descriptor(prototype.getParameterTypes(), prototype.getReturnType());
    }

    static String descriptor(List<? extends CharSequence> parameters, String result) {
        return "(" + String.join("", parameters) + ")" + result;
    }

    /** As in the coverage table: package.Class.method(descriptor). */
    static String qualified(MethodReference method) {
        return internal(method.getDefiningClass()).replace('/', '.') + "." + method.getName() + descriptor(method);
    }
}
