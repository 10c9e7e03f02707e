package droidsweep.translator;

import com.android.tools.smali.dexlib2.AnnotationVisibility;
import com.android.tools.smali.dexlib2.iface.Annotation;
import com.android.tools.smali.dexlib2.iface.AnnotationElement;
import com.android.tools.smali.dexlib2.iface.value.AnnotationEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.ArrayEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.EncodedValue;
import com.android.tools.smali.dexlib2.iface.value.EnumEncodedValue;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.objectweb.asm.AnnotationVisitor;

/** The annotations of one class or member. Dex also keeps in them what class files keep in attributes. */
record Annotations(Set<? extends Annotation> all) {
    /** Copies those that reflection can see. */
    void copy(BiFunction<String, Boolean, AnnotationVisitor> target) {
        for (Annotation annotation : all) {
            if (annotation.getVisibility() != AnnotationVisibility.RUNTIME) continue;
            copy(annotation.getElements(), target.apply(annotation.getType(), true));
        }
    }

    boolean has(String descriptor) {
        return all.stream().anyMatch(annotation -> annotation.getType().equals(descriptor));
    }

    /** An element of one of the dalvik.annotation classes, or null. */
    EncodedValue system(String type, String element) {
        for (Annotation annotation : all) {
            if (annotation.getVisibility() != AnnotationVisibility.SYSTEM) continue;
            if (!annotation.getType().equals("Ldalvik/annotation/" + type + ";")) continue;
            for (AnnotationElement candidate : annotation.getElements()) {
                if (candidate.getName().equals(element)) return candidate.getValue();
            }
        }
        return null;
    }

    List<? extends EncodedValue> systemList(String type, String element) {
        return system(type, element) instanceof ArrayEncodedValue array ? array.getValue() : List.of();
    }

    /** The generic signature, or null. */
    String signature() {
        List<? extends EncodedValue> pieces = systemList("Signature", "value");
        if (pieces.isEmpty()) return null;
        return pieces.stream().map(piece -> String.valueOf(Constants.of(piece))).collect(Collectors.joining());
    }

    /** A class file cannot hold a null value, so such an element is left out. */
    static void write(AnnotationVisitor target, String name, EncodedValue value) {
        if (value instanceof EnumEncodedValue constant) {
            target.visitEnum(
                    name,
                    constant.getValue().getDefiningClass(),
                    constant.getValue().getName());
        } else if (value instanceof AnnotationEncodedValue nested) {
            copy(nested.getElements(), target.visitAnnotation(name, nested.getType()));
        } else if (value instanceof ArrayEncodedValue array) {
            AnnotationVisitor elements = target.visitArray(name);
            array.getValue().forEach(element -> write(elements, null, element));
            elements.visitEnd();
        } else if (Constants.of(value) != null) {
            target.visit(name, Constants.of(value));
        }
    }

    private static void copy(Set<? extends AnnotationElement> elements, AnnotationVisitor target) {
        elements.forEach(element -> write(target, element.getName(), element.getValue()));
        target.visitEnd();
    }
}
