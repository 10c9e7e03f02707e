package droidsweep.host.loading;

import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import droidsweep.host.threads.Gate;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes an AsyncTask's work pass the gate before it returns its result. */
final class Returns {
    private Returns() {}

    /** Returns whether the method is such work. */
    static boolean gate(ClassNode type, MethodNode method) {
        if (!method.name.equals("doInBackground")) return false;
        String site = type.name.replace('/', '.') + "." + method.name + ".return";
        String gate = Type.getInternalName(Gate.class);
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction.getOpcode() != ARETURN) continue;
            method.instructions.insertBefore(instruction, new LdcInsnNode(site));
            method.instructions.insertBefore(
                    instruction, new MethodInsnNode(INVOKESTATIC, gate, "pass", "(Ljava/lang/String;)V"));
        }
        method.maxStack++;
        return true;
    }
}
