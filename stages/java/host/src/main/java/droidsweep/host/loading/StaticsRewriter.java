package droidsweep.host.loading;

import static org.objectweb.asm.Opcodes.*;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Rewrites a class so that it can be initialised again, after VMVM (Bell and Kaiser, ICSE 2014, section 4). Its static
 * initialiser becomes a method that {@link Statics} calls, and whatever would trigger it asks Statics first.
 *
 * <p>Departure: fields stay final, so that reflection and serialisation see the same class. Class files of version 52
 * may assign them in any method, and HotSpot then takes them for no constants. Every class is rewritten, with no
 * analysis of which are safe.
 */
final class StaticsRewriter {
    /** Robolectric's name, which stack traces and reflection already hide. */
    static final String INITIALIZER = "__staticInitializer__";

    static final String CLEAR = "$$robo$clear";

    private static final String STATICS = Type.getInternalName(Statics.class);
    private static final int ADDED = ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC;

    private final Hierarchy hierarchy;
    private final Map<String, String> renamed;

    StaticsRewriter(Hierarchy hierarchy, Map<String, String> renamed) {
        this.hierarchy = hierarchy;
        this.renamed = renamed;
        Statics.allow((int) hierarchy.classNames().count());
    }

    /** The methods in `large` have no room for a check at each use, and make theirs once, as they begin. */
    void rewrite(ClassNode type, Set<String> large) {
        Set<String> assigned = new HashSet<>();
        if (type.name.equals(hierarchy.withInitializer(type.name))) moveInitializer(type);
        for (MethodNode method : type.methods) {
            if (method.name.equals("<clinit>")) continue;
            if (method.instructions.size() == 0) continue;
            if (method.name.equals("finalize") && method.desc.equals("()V")) skipFinalizer(type, method);
            addChecks(type, method, large.contains(method.name + method.desc));
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction.getOpcode() == PUTSTATIC) assigned.add(((FieldInsnNode) instruction).name);
            }
        }
        addClear(type, assigned);
    }

    private void moveInitializer(ClassNode type) {
        numberOf(type.name); // Reflection may be all that uses it.
        MethodNode moved = new MethodNode(ADDED, INITIALIZER, "()V", null, null);
        hierarchy.initializedWith(type.name).forEach(parent -> moved.instructions.add(check("use", parent)));
        for (MethodNode original : type.methods) {
            if (!original.name.equals("<clinit>")) continue;
            moved.instructions.add(original.instructions);
            moved.tryCatchBlocks = original.tryCatchBlocks;
            moved.maxLocals = original.maxLocals;
            moved.maxStack = original.maxStack;
            // It stays, empty: a class's default serialVersionUID tells whether it has one.
            original.tryCatchBlocks = List.of();
            original.visitInsn(RETURN);
        }
        moved.visitInsn(RETURN);
        type.methods.add(moved);
    }

    /** The garbage of one process must not run the app's code in the next. A platform's finalizer still runs. */
    private static void skipFinalizer(ClassNode type, MethodNode method) {
        if ((method.access & (ACC_STATIC | ACC_PRIVATE)) != 0) return;
        method.instructions.clear();
        method.tryCatchBlocks.clear();
        method.maxStack = 1;
        method.visitVarInsn(ALOAD, 0);
        method.visitMethodInsn(INVOKESPECIAL, type.superName, method.name, method.desc, false);
        method.visitInsn(RETURN);
    }

    private void addChecks(ClassNode type, MethodNode method, boolean atStart) {
        boolean isEntry = (method.access & ACC_STATIC) != 0 || method.name.equals("<init>");
        // An instance may have been made with no constructor, so its methods cannot count on their own class.
        String own = isEntry ? hierarchy.withInitializer(type.name) : null;
        Set<String> used = new LinkedHashSet<>();
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof MethodInsnNode call) checkForName(method, call);
            String other = triggeredBy(instruction);
            if (other == null || other.equals(own)) continue;
            if (atStart) used.add(other);
            else method.instructions.insertBefore(instruction, check("use", other));
        }
        InsnList start = own == null || method.name.equals(INITIALIZER) ? new InsnList() : check("enter", own);
        used.forEach(other -> start.add(check("use", other)));
        method.instructions.insert(start);
        method.maxStack++;
    }

    /** The class whose initialiser must have run before the instruction, or null. A static method checks for itself. */
    private String triggeredBy(AbstractInsnNode instruction) {
        return switch (instruction.getOpcode()) {
            case NEW -> hierarchy.withInitializer(((TypeInsnNode) instruction).desc);
            case GETSTATIC, PUTSTATIC -> {
                FieldInsnNode field = (FieldInsnNode) instruction;
                String declarer = hierarchy.declarerOfStatic(field.owner, field.name + field.desc);
                yield declarer == null ? null : hierarchy.withInitializer(declarer);
            }
            default -> null;
        };
    }

    /** With one argument, Class.forName takes its caller's loader, so that call stays where it is. */
    private static void checkForName(MethodNode method, MethodInsnNode call) {
        if (!call.owner.equals("java/lang/Class") || !call.name.equals("forName")) return;
        if (Type.getArgumentCount(call.desc) == 3) call.owner = STATICS;
        else if (Type.getArgumentCount(call.desc) == 1) {
            String descriptor = "(Ljava/lang/Class;)Ljava/lang/Class;";
            method.instructions.insert(call, new MethodInsnNode(INVOKESTATIC, STATICS, "initialized", descriptor));
        }
    }

    private InsnList check(String kind, String type) {
        InsnList check = new InsnList();
        check.add(new LdcInsnNode(numberOf(type)));
        check.add(new MethodInsnNode(INVOKESTATIC, STATICS, kind, "(I)V"));
        return check;
    }

    private int numberOf(String type) {
        return Statics.numberOf(renamed.getOrDefault(type, type).replace('/', '.'));
    }

    /** Adds a method that gives the static fields the values that they have before the initialiser runs. */
    private static void addClear(ClassNode type, Set<String> assigned) {
        MethodNode clear = new MethodNode(ADDED, CLEAR, "()V", null, null);
        for (FieldNode field : type.fields) {
            boolean isConstant = (field.access & ACC_FINAL) != 0 && !assigned.contains(field.name);
            if ((field.access & ACC_STATIC) == 0 || isConstant) continue;
            if (field.value != null) clear.visitLdcInsn(field.value);
            else clear.visitInsn(zeroOf(field.desc));
            clear.visitFieldInsn(PUTSTATIC, type.name, field.name, field.desc);
        }
        if (clear.instructions.size() == 0) return;
        clear.visitInsn(RETURN);
        clear.maxStack = 2;
        type.methods.add(clear);
    }

    private static int zeroOf(String descriptor) {
        return switch (descriptor.charAt(0)) {
            case 'L', '[' -> ACONST_NULL;
            case 'J' -> LCONST_0;
            case 'F' -> FCONST_0;
            case 'D' -> DCONST_0;
            default -> ICONST_0;
        };
    }
}
