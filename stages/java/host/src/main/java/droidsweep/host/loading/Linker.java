package droidsweep.host.loading;

import static org.objectweb.asm.Opcodes.*;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Finishes a translated class with what depends on the platform: how its calls resolve, and the hooks. */
final class Linker {
    record Linked(byte[] bytes, boolean hasStaticState, boolean hasAnnotatedMembers) {}

    /** The JVM keeps java.* to itself, but desugaring puts classes there. They get this in front of their names. */
    static final String MOVED = "moved$.";

    private final Hierarchy hierarchy;
    private final CallHooks calls;
    private final ClassHooks hooks;
    private final Map<String, String> renamed;
    private final StaticsRewriter statics;

    Linker(Hierarchy hierarchy, List<Class<?>> hookClasses) {
        this.hierarchy = hierarchy;
        calls = new CallHooks(hookClasses, hierarchy);
        hooks = new ClassHooks(hookClasses, hierarchy);
        renamed = new HashMap<>(hooks.renamed());
        hierarchy
                .classNames()
                .filter(name -> name.startsWith("java/") && hierarchy.isApp(name))
                .forEach(name -> renamed.put(name, MOVED.replace('.', '/') + name));
        statics = new StaticsRewriter(hierarchy, renamed);
    }

    /** A `warm` class can be initialised again. */
    Linked link(byte[] translated, boolean warm) {
        Set<String> large = new HashSet<>();
        while (true) {
            ClassNode type = new ClassNode();
            new ClassReader(translated).accept(type, 0);
            boolean renames = mentionsRenamed(translated);
            boolean changed = renames;
            for (MethodNode method : type.methods) changed |= link(type, method);
            changed |= hooks.addInherited(type);
            if (warm) statics.rewrite(type, large);
            else if (!changed) return new Linked(translated, false, false);
            ClassWriter writer = new ClassWriter(0);
            type.accept(renames ? new ClassRemapper(writer, new SimpleRemapper(ASM9, renamed)) : writer);
            try {
                boolean hasState = type.methods.stream().anyMatch(method -> method.name.equals(StaticsRewriter.CLEAR));
                return new Linked(writer.toByteArray(), hasState, hasAnnotatedMembers(type));
            } catch (MethodTooLargeException tooLarge) {
                if (warm && large.add(tooLarge.getMethodName() + tooLarge.getDescriptor())) continue;
                throw new DeviceLimit(type.name + "." + tooLarge.getMethodName() + " is larger than the JVM allows");
            }
        }
    }

    private static boolean hasAnnotatedMembers(ClassNode type) {
        return (type.access & ACC_ANNOTATION) != 0
                || type.fields.stream().anyMatch(field -> field.visibleAnnotations != null)
                || type.methods.stream().anyMatch(method -> method.visibleAnnotations != null);
    }

    /** Renaming is slow, and a search of the bytes finds the few classes that need it. */
    private boolean mentionsRenamed(byte[] bytes) {
        return renamed.keySet().stream().anyMatch(new String(bytes, StandardCharsets.ISO_8859_1)::contains);
    }

    private boolean link(ClassNode type, MethodNode method) {
        if ((method.access & ACC_NATIVE) != 0) return hooks.implement(type.name, method);
        // ART passes over a handler whose exception class is missing; the JVM would fail on it.
        boolean changed = method.tryCatchBlocks.removeIf(block -> block.type != null && !hierarchy.exists(block.type));
        changed |= hooks.addPrologue(type, method) | Returns.gate(type, method);
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof MethodInsnNode call) {
                changed |= resolve(type, call) | calls.apply(method, call);
            } else if (instruction.getOpcode() == NEW) {
                changed |= hooks.apply((TypeInsnNode) instruction);
            } else if (instruction instanceof InvokeDynamicInsnNode site) {
                site.bsm = (Handle) resolve(site.bsm);
                for (int i = 0; i < site.bsmArgs.length; i++) site.bsmArgs[i] = resolve(site.bsmArgs[i]);
                changed = true;
            } else if (instruction instanceof LdcInsnNode load && load.cst instanceof Handle) {
                load.cst = resolve(load.cst);
                changed = true;
            }
        }
        return changed;
    }

    private boolean resolve(ClassNode caller, MethodInsnNode call) {
        if (call.name.equals("<init>")) {
            // R8 removes a constructor that only passes its arguments up. ART finds the ancestor's; the JVM does not
            // look.
            String named = call.owner;
            call.owner = hierarchy.declarer(named, call.name + call.desc);
            return !call.owner.equals(named);
        }
        boolean special = call.getOpcode() == INVOKESPECIAL;
        if (!special && call.getOpcode() != INVOKESTATIC || !hierarchy.isInterface(call.owner)) return false;
        call.itf = true;
        // The JVM allows a super call to a default method only through a direct superinterface.
        if (special && !call.owner.equals(caller.name) && !caller.interfaces.contains(call.owner)) {
            caller.interfaces.add(call.owner);
        }
        return true;
    }

    private Object resolve(Object constant) {
        if (!(constant instanceof Handle handle) || !hierarchy.isInterface(handle.getOwner())) return constant;
        return new Handle(handle.getTag(), handle.getOwner(), handle.getName(), handle.getDesc(), true);
    }
}
