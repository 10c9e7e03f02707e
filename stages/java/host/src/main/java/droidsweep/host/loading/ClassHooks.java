package droidsweep.host.loading;

import static droidsweep.host.loading.CallHooks.callTo;
import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Applies {@link Substitute}, {@link Inherit}, {@link NativeMethod} and {@link Prologue}. True means a change. */
final class ClassHooks {
    private final Hierarchy hierarchy;
    private final Map<String, Method> natives = new HashMap<>();
    private final Map<String, Method> inherited = new HashMap<>();
    private final Map<String, Method> prologues = new HashMap<>();
    private final Map<String, String> subclasses = new HashMap<>();
    private final Map<String, String> renamed = new HashMap<>();

    ClassHooks(List<Class<?>> classes, Hierarchy hierarchy) {
        this.hierarchy = hierarchy;
        for (Class<?> type : classes) {
            for (Method hook : type.getDeclaredMethods()) add(hook);
            Substitute substitute = type.getAnnotation(Substitute.class);
            if (substitute == null) continue;
            Class<?> original = substitute.value();
            Map<String, String> table = original.isAssignableFrom(type) ? subclasses : renamed;
            table.put(Type.getInternalName(original), Type.getInternalName(type));
        }
    }

    /** The classes whose every mention is replaced, by internal name. */
    Map<String, String> renamed() {
        return renamed;
    }

    boolean apply(TypeInsnNode creation) {
        String subclass = subclasses.get(creation.desc);
        if (subclass != null) creation.desc = subclass;
        return subclass != null;
    }

    boolean addInherited(ClassNode type) {
        if ((type.access & ACC_INTERFACE) != 0 || !"java/lang/Object".equals(type.superName)) return false;
        int before = type.methods.size();
        inherited.forEach((name, hook) -> {
            String descriptor = "()" + Type.getDescriptor(hook.getReturnType());
            if (type.methods.stream().anyMatch(own -> own.name.equals(name) && own.desc.equals(descriptor))) return;
            MethodNode method = (MethodNode) type.visitMethod(ACC_PUBLIC | ACC_SYNTHETIC, name, descriptor, null, null);
            method.maxLocals = 1;
            method.maxStack = 2;
            method.visitVarInsn(ALOAD, 0);
            method.instructions.add(callTo(hook));
            method.visitInsn(Type.getReturnType(descriptor).getOpcode(IRETURN));
        });
        return type.methods.size() > before;
    }

    /** Gives a native method a body, if there is one for it. */
    boolean implement(String owner, MethodNode method) {
        Method hook = natives.get(owner + "." + method.name + method.desc);
        if (hook == null) return false;
        method.access &= ~ACC_NATIVE;
        method.maxLocals = (method.access & ACC_STATIC) == 0 ? 1 : 0;
        for (Type argument : Type.getArgumentTypes(method.desc)) {
            method.visitVarInsn(argument.getOpcode(ILOAD), method.maxLocals);
            method.maxLocals += argument.getSize();
        }
        method.maxStack = method.maxLocals + 2;
        method.instructions.add(callTo(hook));
        method.visitInsn(Type.getReturnType(method.desc).getOpcode(IRETURN));
        return true;
    }

    boolean addPrologue(ClassNode type, MethodNode method) {
        Method hook = prologues.get(method.name);
        if (hook == null || !method.desc.startsWith("()") || method.instructions.size() == 0) return false;
        String owner = Type.getInternalName(hook.getAnnotation(Prologue.class).value());
        if (!hierarchy.isPlatformSubtype(hierarchy.platformAncestor(type.name), owner)) return false;
        method.instructions.insert(callTo(hook));
        return true;
    }

    private void add(Method hook) {
        Inherit inherit = hook.getAnnotation(Inherit.class);
        if (inherit != null) inherited.put(inherit.value(), hook);
        Prologue prologue = hook.getAnnotation(Prologue.class);
        if (prologue != null) prologues.put(prologue.name(), hook);
        NativeMethod body = hook.getAnnotation(NativeMethod.class);
        if (body == null) return;
        natives.put(body.value().replace('.', '/') + "." + hook.getName() + Type.getMethodDescriptor(hook), hook);
    }
}
