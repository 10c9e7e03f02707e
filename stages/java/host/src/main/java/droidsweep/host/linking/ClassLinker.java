package droidsweep.host.linking;

import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.RETURN;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Undoes Robolectric's instrumentation of one class as far as a {@link Plan} allows. That moves each method's body
 * aside and leaves a stub that finds its target through invokedynamic, which is slow to link and slow to run.
 */
final class ClassLinker {
    private static final String ROBOLECTRIC = "org/robolectric/internal/bytecode/InvokeDynamicSupport";
    private static final String BOOTSTRAPS = "droidsweep/host/runtime/Bootstraps";
    private static final String CLOCK = "droidsweep/host/threads/AppClock";
    private static final String INIT = "$$robo$init";
    private static final String INITIALIZER = "__staticInitializer__";

    private final ClassNode type = new ClassNode();
    private final Map<String, MethodNode> methods = new HashMap<>();
    private final Plan.Entry plan;

    private ClassLinker(byte[] instrumented, Plan.Entry plan) {
        this.plan = plan;
        new ClassReader(instrumented).accept(type, 0);
        for (MethodNode method : type.methods) methods.put(method.name + method.desc, method);
    }

    static byte[] link(byte[] instrumented, Plan.Entry plan, boolean superIsInstrumented) {
        ClassLinker linker = new ClassLinker(instrumented, plan);
        if (!plan.shadowed()) linker.dropShadowState(superIsInstrumented);
        for (MethodNode method : linker.type.methods) linker.linkIntrinsics(method);
        for (MethodNode method : List.copyOf(linker.type.methods)) linker.linkStub(method);
        ClassWriter writer = new ClassWriter(0);
        linker.type.accept(writer);
        return writer.toByteArray();
    }

    /** Constructors still call $$robo$init, since a subclass may have a shadow. */
    private void dropShadowState(boolean inherited) {
        MethodNode init = methods.get(INIT + "()V");
        if (init == null) return;
        type.methods.removeIf(method -> method.name.equals("__constructor__"));
        if (inherited) {
            type.methods.removeIf(method -> method == init || method.name.equals("$$robo$getData"));
            type.fields.removeIf(field -> field.name.equals("__robo_data__"));
        } else {
            init.instructions.clear();
            init.instructions.add(new InsnNode(RETURN));
        }
    }

    private void linkIntrinsics(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (!(instruction instanceof InvokeDynamicInsnNode site)
                    || !site.bsm.getName().equals("bootstrapIntrinsic")
                    || !site.bsmArgs[0].equals("java.lang.System")) {
                continue;
            }
            if (site.name.equals("arraycopy")) {
                method.instructions.set(
                        site,
                        new MethodInsnNode(
                                INVOKESTATIC,
                                "java/lang/System",
                                site.name,
                                "(Ljava/lang/Object;ILjava/lang/Object;II)V"));
            } else if (site.name.equals("nanoTime") || site.name.equals("currentTimeMillis")) {
                method.instructions.set(site, new MethodInsnNode(INVOKESTATIC, CLOCK, site.name, site.desc));
            }
        }
    }

    private void linkStub(MethodNode stub) {
        if (stub.name.equals("<clinit>") && methods.containsKey(INITIALIZER + "()V") && !plan.isDynamic(INITIALIZER)) {
            stub.instructions.clear();
            stub.instructions.add(new MethodInsnNode(INVOKESTATIC, type.name, INITIALIZER, "()V", isInterface()));
            stub.instructions.add(new InsnNode(RETURN));
        }
        for (AbstractInsnNode instruction : stub.instructions) {
            if (instruction instanceof InvokeDynamicInsnNode site
                    && site.bsm.getOwner().equals(ROBOLECTRIC)
                    && !site.bsm.getName().equals("bootstrapIntrinsic")) {
                linkSite(stub, site);
                return;
            }
        }
    }

    private void linkSite(MethodNode stub, InvokeDynamicInsnNode site) {
        if (stub.name.equals(INIT) || plan.isDynamic(site.name)) {
            site.bsm = new Handle(H_INVOKESTATIC, BOOTSTRAPS, site.bsm.getName(), site.bsm.getDesc(), false);
            return;
        }
        Handle original = (Handle) site.bsmArgs[0];
        boolean toNative = site.bsmArgs[1].equals(1) && plan.callsNatives();
        String target = toNative ? "$$robo$$" + site.name + "$nativeBinding" : original.getName();
        // A shadow may call any original by its name.
        if (plan.shadowed() || stub.name.equals("<init>")) {
            int opcode = original.getTag() == H_INVOKESTATIC ? INVOKESTATIC : INVOKESPECIAL;
            stub.instructions.set(
                    site, new MethodInsnNode(opcode, type.name, target, original.getDesc(), isInterface()));
        } else {
            MethodNode body = methods.get(target + original.getDesc());
            body.name = stub.name;
            body.access = stub.access;
            type.methods.remove(stub);
        }
    }

    private boolean isInterface() {
        return (type.access & ACC_INTERFACE) != 0;
    }
}
