package droidsweep.translator;

import com.android.tools.smali.dexlib2.iface.ClassDef;
import com.android.tools.smali.dexlib2.iface.reference.MethodReference;
import com.android.tools.smali.dexlib2.iface.value.MethodEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.TypeEncodedValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;

/** Which class lies in which. ART believes the inner class; the JVM wants both classes to agree. */
final class Nesting {
    /** An anonymous class has no simple name, and only a class inside a method has a method. */
    private record Inner(String name, String outer, String simpleName, int access, MethodReference method) {
        boolean isMember() {
            return simpleName != null && method == null;
        }

        void list(ClassVisitor target) {
            target.visitInnerClass(name, isMember() ? outer : null, simpleName, access);
        }
    }

    private final Map<String, Inner> byName = new HashMap<>();
    private final Map<String, List<Inner>> byOuter = new HashMap<>();

    /** Notes where a class lies, unless shrinking has removed the class around it. */
    void add(ClassDef type, Map<String, ?> classes) {
        Annotations annotations = new Annotations(type.getAnnotations());
        if (!(Constants.of(annotations.system("InnerClass", "accessFlags")) instanceof Integer access)) return;
        MethodReference method = annotations.system("EnclosingMethod", "value") instanceof MethodEncodedValue value
                ? value.getValue()
                : null;
        String outer = method != null
                ? method.getDefiningClass()
                : annotations.system("EnclosingClass", "value") instanceof TypeEncodedValue value
                        ? value.getValue()
                        : null;
        if (outer == null || !classes.containsKey(outer) || outer.equals(type.getType())) return;
        String simpleName = (String) Constants.of(annotations.system("InnerClass", "name"));
        Inner inner = new Inner(Names.internal(type.getType()), Names.internal(outer), simpleName, access, method);
        byName.put(inner.name, inner);
        byOuter.computeIfAbsent(inner.outer, unused -> new ArrayList<>()).add(inner);
    }

    /** R8 may make a class public in this record alone. The JDK's proxies believe it, and then fail to link. */
    int publicFlag(String name) {
        return byName.containsKey(name) ? byName.get(name).access & Opcodes.ACC_PUBLIC : 0;
    }

    /** All that a class takes from here, some of which may come from other dex files. */
    String summary(String name) {
        return byName.get(name) + " " + byOuter.get(name);
    }

    void describe(String name, ClassVisitor target) {
        Inner own = byName.get(name);
        if (own != null) {
            MethodReference method = own.method;
            if (method != null) target.visitOuterClass(own.outer, method.getName(), Names.descriptor(method));
            else if (!own.isMember()) target.visitOuterClass(own.outer, null, null);
            own.list(target);
        }
        byOuter.getOrDefault(name, List.of()).forEach(inner -> inner.list(target));
    }
}
