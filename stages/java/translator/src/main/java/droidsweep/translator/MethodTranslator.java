package droidsweep.translator;

import static org.objectweb.asm.Opcodes.*;

import com.android.tools.smali.dexlib2.dexbacked.DexBackedMethod;
import com.android.tools.smali.dexlib2.iface.Annotation;
import com.android.tools.smali.dexlib2.iface.AnnotationElement;
import com.android.tools.smali.dexlib2.iface.ClassDef;
import com.android.tools.smali.dexlib2.iface.MethodImplementation;
import com.android.tools.smali.dexlib2.iface.value.AnnotationEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.EncodedValue;
import com.android.tools.smali.dexlib2.iface.value.TypeEncodedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.objectweb.asm.tree.MethodNode;

/** Translates one method. `own` says whether it gets a coverage probe. */
record MethodTranslator(ClassDef owner, DexBackedMethod method, Annotations ofOwner, Tables tables, boolean own) {
    /** The JVM counts a method's locals and handlers in 16 bits. */
    private static final int COUNT_LIMIT = 0xffff;

    /** Returns the method, and its parts unless `partLength` is null. They are numbered from `firstPart`. */
    List<MethodNode> translate(Integer partLength, int firstPart) {
        MethodImplementation implementation = method.getImplementation();
        if (implementation == null) return List.of(declaration());
        try {
            Flow flow = new Flow(new Body(method, implementation));
            Code code = begin();
            code.receive(flow.body.argumentVariables());
            Emitter.defineUnset(flow, code);
            List<MethodNode> written = new ArrayList<>(List.of(code.method));
            if (partLength != null) {
                AtomicInteger number = new AtomicInteger(firstPart);
                String stem = method.getName().replaceAll("[<>]", "") + "$part";
                written.addAll(
                        new Splitter(owner, flow).split(code, partLength, () -> stem + number.getAndIncrement()));
            } else {
                if (flow.body.usesMonitors()) code.hoistNumbers();
                new Emitter(flow, code, flow.body.lines(), 0, flow.body.size).emit();
            }
            if (code.method.maxLocals > COUNT_LIMIT || code.method.tryCatchBlocks.size() > COUNT_LIMIT) {
                throw new Untranslatable("it has more variables or handlers than the JVM allows");
            }
            return written;
        } catch (Untranslatable reason) {
            return List.of(refuse(reason.getMessage()));
        } catch (RuntimeException malformed) {
            // ART too rejects bad code only when it is reached.
            return List.of(refuse("its code is malformed (" + malformed + ")"));
        }
    }

    /** A method that says, if it is ever called, why it could not be translated. */
    MethodNode refuse(String reason) {
        String name = Names.qualified(method);
        tables.failed.put(name, reason.replaceAll("\\s+", " "));
        Code code = begin();
        code.visitTypeInsn(NEW, "java/lang/Error");
        code.visitInsn(DUP);
        code.pushConstant("droidsweep device limit: " + name + " could not be translated: " + reason);
        code.visitMethodInsn(INVOKESPECIAL, "java/lang/Error", "<init>", "(Ljava/lang/String;)V", false);
        code.visitInsn(ATHROW);
        return code.method;
    }

    private Code begin() {
        Code code = new Code(owner, declaration());
        if (own) {
            code.push(Kind.INT, tables.number(method));
            code.callHost("Coverage", "enter", "(I)V");
        }
        return code;
    }

    private MethodNode declaration() {
        Annotations annotations = new Annotations(method.getAnnotations());
        // A synchronized method takes its lock in its own code, unless it is native.
        int access = method.getAccessFlags() & 0xffff & (method.getImplementation() == null ? -1 : ~ACC_SYNCHRONIZED);
        String[] thrown = annotations.systemList("Throws", "value").stream()
                .map(type -> Names.internal(((TypeEncodedValue) type).getValue()))
                .toArray(String[]::new);
        String descriptor = Names.descriptor(method);
        MethodNode node = new MethodNode(access, method.getName(), descriptor, annotations.signature(), thrown);
        annotations.copy(node::visitAnnotation);
        describeParameters(node, annotations);
        if ((owner.getAccessFlags() & ACC_ANNOTATION) != 0) addDefault(node);
        return node;
    }

    private void describeParameters(MethodNode node, Annotations annotations) {
        List<? extends EncodedValue> names = annotations.systemList("MethodParameters", "names");
        List<? extends EncodedValue> flags = annotations.systemList("MethodParameters", "accessFlags");
        for (int i = 0; i < Math.min(names.size(), flags.size()); i++) {
            node.visitParameter((String) Constants.of(names.get(i)), (Integer) Constants.of(flags.get(i)));
        }
        List<? extends Set<? extends Annotation>> annotated = method.getParameterAnnotations();
        int count = method.getParameterTypes().size();
        // The list of a constructor may leave out the parameters that the compiler put in front.
        int skipped = node.name.equals("<init>") ? Math.max(0, count - annotated.size()) : 0;
        for (int i = 0; i < Math.min(count, annotated.size()); i++) {
            int parameter = skipped + i;
            new Annotations(annotated.get(i))
                    .copy((type, seen) -> node.visitParameterAnnotation(parameter, type, seen));
        }
    }

    private void addDefault(MethodNode node) {
        if (!(ofOwner.system("AnnotationDefault", "value") instanceof AnnotationEncodedValue defaults)) return;
        for (AnnotationElement element : defaults.getElements()) {
            if (!element.getName().equals(node.name)) continue;
            Annotations.write(node.visitAnnotationDefault(), null, element.getValue());
        }
    }
}
