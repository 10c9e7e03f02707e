package droidsweep.translator;

import static org.objectweb.asm.Opcodes.*;

import com.android.tools.smali.dexlib2.dexbacked.DexBackedClassDef;
import com.android.tools.smali.dexlib2.dexbacked.DexBackedMethod;
import com.android.tools.smali.dexlib2.iface.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Translates one class. */
final class ClassTranslator {
    /** The last version in which any method of a class may write its final fields, as in dex. */
    private static final int VERSION = V1_8;

    private static final int FIRST_PART_LENGTH = 1600;
    private static final int LAST_PART_LENGTH = 25;
    private static final String RETENTION = "Ljava/lang/annotation/Retention;";

    private final DexBackedClassDef type;
    private final String name;
    private final Nesting nesting;
    private final Tables tables;
    /** By name and descriptor: how many instructions go into each part of a method, and why others are given up. */
    private final Map<String, Integer> partLengths = new HashMap<>();

    private final Map<String, String> refused = new HashMap<>();
    /** The method from which each written method or part comes. */
    private final Map<String, String> origins = new HashMap<>();

    ClassTranslator(DexBackedClassDef type, Nesting nesting, Tables tables) {
        this.type = type;
        this.name = Names.internal(type.getType());
        this.nesting = nesting;
        this.tables = tables;
    }

    /** Only writing shows what is too large, so this tries again until all fits. */
    byte[] translate() {
        while (true) {
            ClassNode node = build();
            try {
                ClassWriter writer = new ClassWriter(0);
                node.accept(writer);
                return writer.toByteArray();
            } catch (MethodTooLargeException large) {
                String method = origins.get(large.getMethodName() + large.getDescriptor());
                int length = partLengths.merge(method, FIRST_PART_LENGTH, (tried, unused) -> tried / 4);
                if (length < LAST_PART_LENGTH) refuse(method, "it is larger than the JVM allows, even in parts", large);
            } catch (ClassTooLargeException large) {
                MethodNode longest = node.methods.stream()
                        .max(Comparator.comparing(m -> m.instructions.size()))
                        .orElseThrow();
                refuse(
                        origins.get(longest.name + longest.desc),
                        "its class has more constants than the JVM allows",
                        large);
            }
        }
    }

    private void refuse(String method, String reason, RuntimeException cause) {
        if (refused.put(method, reason) != null) throw cause;
    }

    private ClassNode build() {
        ClassNode node = new ClassNode();
        Annotations annotations = new Annotations(type.getAnnotations());
        int access =
                type.getAccessFlags() & ~(ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC) & 0xffff | nesting.publicFlag(name);
        node.visit(
                VERSION,
                access | ((access & ACC_INTERFACE) == 0 ? ACC_SUPER : ACC_ABSTRACT),
                name,
                annotations.signature(),
                type.getSuperclass() == null ? null : Names.internal(type.getSuperclass()),
                type.getInterfaces().stream().map(Names::internal).toArray(String[]::new));
        node.visitSource(type.getSourceFile(), null);
        nesting.describe(name, node);
        annotations.copy(node::visitAnnotation);
        if ((access & ACC_ANNOTATION) != 0 && !annotations.has(RETENTION)) retain(node);
        addMethods(node, annotations);
        // In the order in which ART's reflection lists them.
        type.getInstanceFields().forEach(field -> addField(node, field));
        type.getStaticFields().forEach(field -> addField(node, field));
        return node;
    }

    /** ART shows an annotation whose use is marked visible. The JVM also asks its class, which R8 may have stripped. */
    private static void retain(ClassNode node) {
        AnnotationVisitor retention = node.visitAnnotation(RETENTION, true);
        retention.visitEnum("value", "Ljava/lang/annotation/RetentionPolicy;", "RUNTIME");
    }

    private void addMethods(ClassNode node, Annotations annotations) {
        boolean own = tables.isOwn(type);
        for (DexBackedMethod method : type.getMethods()) {
            String key = method.getName() + Names.descriptor(method);
            MethodTranslator translator = new MethodTranslator(type, method, annotations, tables, own);
            List<MethodNode> written = new ArrayList<>();
            if (refused.containsKey(key)) written.add(translator.refuse(refused.get(key)));
            else written.addAll(translator.translate(partLengths.get(key), node.methods.size()));
            written.forEach(each -> origins.put(each.name + each.desc, key));
            node.methods.addAll(written);
        }
    }

    private void addField(ClassNode node, Field field) {
        Annotations annotations = new Annotations(field.getAnnotations());
        Object value = Constants.of(field.getInitialValue());
        boolean fitsAttribute = Kind.of(field.getType()) != Kind.REFERENCE
                || value instanceof String text
                        && Code.fitsPool(text)
                        && field.getType().equals("Ljava/lang/String;");
        annotations.copy(node.visitField(
                field.getAccessFlags() & 0xffff,
                field.getName(),
                field.getType(),
                annotations.signature(),
                fitsAttribute ? value : null)::visitAnnotation);
        if (value == null || fitsAttribute) return;
        Code assignment = new Code(type, new MethodNode(ACC_STATIC, "<clinit>", "()V", null, null));
        assignment.pushConstant(value);
        assignment.visitFieldInsn(PUTSTATIC, name, field.getName(), field.getType());
        initializer(node).instructions.insert(assignment.method.instructions);
    }

    private MethodNode initializer(ClassNode node) {
        return node.methods.stream()
                .filter(method -> method.name.equals("<clinit>"))
                .findFirst()
                .orElseGet(() -> {
                    Code empty =
                            new Code(type, (MethodNode) node.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null));
                    empty.visitInsn(RETURN);
                    return empty.method;
                });
    }
}
