package droidsweep.host.loading;

import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Applies the hooks that change a call: {@link Reroute}, {@link Supply} and {@link Filter}. */
final class CallHooks {
    private record Rerouted(String owner, String descriptor, boolean isStatic, boolean ifMissing, Method hook) {}

    private final Hierarchy hierarchy;
    /** By the name of the method, as the app may call it through a subclass. */
    private final Map<String, List<Rerouted>> rerouted = new HashMap<>();

    private final Map<String, Method> suppliers = new HashMap<>();
    private final Map<String, Method> filters = new HashMap<>();

    CallHooks(List<Class<?>> classes, Hierarchy hierarchy) {
        this.hierarchy = hierarchy;
        for (Class<?> type : classes) {
            for (Method hook : type.getDeclaredMethods()) add(hook);
        }
    }

    /** Returns whether it changed anything. */
    boolean apply(MethodNode caller, MethodInsnNode call) {
        return filter(caller, call) | supply(caller, call) | reroute(call);
    }

    private void add(Method hook) {
        Reroute reroute = hook.getAnnotation(Reroute.class);
        if (reroute != null) addReroute(reroute, hook);
        Supply supply = hook.getAnnotation(Supply.class);
        if (supply != null) for (Class<?> type : supply.value()) suppliers.put(Type.getInternalName(type), hook);
        Filter filter = hook.getAnnotation(Filter.class);
        if (filter != null) for (String name : filter.value()) filters.put(name.replace('.', '/'), hook);
    }

    private void addReroute(Reroute reroute, Method hook) {
        String owner = Type.getInternalName(reroute.value());
        String descriptor = Type.getMethodDescriptor(hook);
        String name = reroute.name().isEmpty() ? hook.getName() : reroute.name();
        List<Rerouted> namesakes = rerouted.computeIfAbsent(name, unused -> new ArrayList<>());
        namesakes.add(new Rerouted(owner, descriptor, true, reroute.ifMissing(), hook));
        String receiver = "(L" + owner + ";";
        if (!descriptor.startsWith(receiver)) return;
        String rest = "(" + descriptor.substring(receiver.length());
        namesakes.add(new Rerouted(owner, rest, false, reroute.ifMissing(), hook));
    }

    private boolean reroute(MethodInsnNode call) {
        if (call.getOpcode() == INVOKESPECIAL) return false;
        for (Rerouted entry : rerouted.getOrDefault(call.name, List.of())) {
            if (entry.isStatic != (call.getOpcode() == INVOKESTATIC) || !entry.descriptor.equals(call.desc)) continue;
            String declarer = hierarchy.declarer(call.owner, call.name + call.desc);
            // An app's own static method hides the platform's, and its override is no business of a hook.
            if (hierarchy.isApp(declarer) || !hierarchy.isPlatformSubtype(declarer, entry.owner)) continue;
            if (entry.ifMissing && hierarchy.platformHas(declarer, call.name, call.desc)) continue;
            call.setOpcode(INVOKESTATIC);
            call.owner = Type.getInternalName(entry.hook.getDeclaringClass());
            call.name = entry.hook.getName();
            call.desc = Type.getMethodDescriptor(entry.hook);
            call.itf = false;
            return true;
        }
        return false;
    }

    private boolean supply(MethodNode caller, MethodInsnNode call) {
        Method hook = call.name.equals("<init>") && call.desc.equals("()V") ? suppliers.get(call.owner) : null;
        if (hook == null) return false;
        caller.instructions.insertBefore(call, callTo(hook));
        call.desc = "(" + Type.getDescriptor(hook.getReturnType()) + ")V";
        return true;
    }

    private boolean filter(MethodNode caller, MethodInsnNode call) {
        Method hook = filters.get(call.owner + "/" + call.name);
        if (hook == null || !call.desc.startsWith(Type.getDescriptor(hook.getReturnType()), 1)) return false;
        Type[] arguments = Type.getArgumentTypes(call.desc);
        InsnList detour = new InsnList();
        detour.add(callTo(hook));
        for (int i = 1; i < arguments.length; i++) { // The later arguments wait in new locals.
            detour.insert(new VarInsnNode(arguments[i].getOpcode(ISTORE), caller.maxLocals));
            detour.add(new VarInsnNode(arguments[i].getOpcode(ILOAD), caller.maxLocals));
            caller.maxLocals += arguments[i].getSize();
        }
        caller.instructions.insertBefore(call, detour);
        return true;
    }

    static MethodInsnNode callTo(Method hook) {
        String owner = Type.getInternalName(hook.getDeclaringClass());
        return new MethodInsnNode(INVOKESTATIC, owner, hook.getName(), Type.getMethodDescriptor(hook));
    }
}
