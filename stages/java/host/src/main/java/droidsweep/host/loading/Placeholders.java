package droidsweep.host.loading;

import static org.objectweb.asm.Opcodes.*;

import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/**
 * Empty classes for missing types in the signatures of members. To find one member by name, ART resolves that member
 * alone; the JVM resolves all, and would fail on a method that is meant for a newer Android.
 */
final class Placeholders {
    private static final Set<String> LISTINGS =
            Set.of("getDeclaredMethods0", "getDeclaredFields0", "getDeclaredConstructors0");
    /** The loader's own frames, and the one that asked. */
    private static final int FRAMES = 5;

    private Placeholders() {}

    /** Whether the class that this thread is loading was asked for by the JVM while it lists members. */
    static boolean areWanted() {
        return StackWalker.getInstance()
                .walk(frames -> frames.limit(FRAMES)
                        .anyMatch(frame -> frame.getClassName().equals("java.lang.Class")
                                && LISTINGS.contains(frame.getMethodName())));
    }

    /** Any real use of the class fails as that of a missing one does. */
    static byte[] classBytes(String name) {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.visit(V1_8, ACC_PUBLIC | ACC_SUPER, name.replace('.', '/'), null, "java/lang/Object", null);
        MethodVisitor code = type.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null);
        code.visitTypeInsn(NEW, "java/lang/NoClassDefFoundError");
        code.visitInsn(DUP);
        code.visitLdcInsn(name);
        code.visitMethodInsn(INVOKESPECIAL, "java/lang/NoClassDefFoundError", "<init>", "(Ljava/lang/String;)V", false);
        code.visitInsn(ATHROW);
        code.visitMaxs(0, 0);
        return type.toByteArray();
    }
}
