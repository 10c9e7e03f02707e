package droidsweep.translator;

import static org.objectweb.asm.Opcodes.*;

import com.android.tools.smali.dexlib2.iface.ClassDef;
import com.android.tools.smali.dexlib2.iface.instruction.formats.ArrayPayload;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Writes the instructions of one JVM method, and hands out its locals and labels. */
final class Code extends MethodVisitor {
    /** Characters that always fit a constant of 65,535 bytes. */
    private static final int STRING_LIMIT = 21_000;
    /** Room for what an operation pushes on top of its operands. */
    private static final int SPARE_STACK = 6;

    private static final Map<Character, Integer> ARRAY_TYPES = Map.of(
            'Z', T_BOOLEAN, 'B', T_BYTE, 'C', T_CHAR, 'S', T_SHORT, 'I', T_INT, 'J', T_LONG, 'F', T_FLOAT, 'D',
            T_DOUBLE);

    final MethodNode method;
    /** By the index of the dex instruction. */
    final Map<Integer, Label> labels = new TreeMap<>();

    private final ClassDef owner;
    private final Map<Integer, Integer> locals = new HashMap<>();
    private Map<Number, Integer> hoisted;

    Code(ClassDef owner, MethodNode method) {
        super(ASM9, method);
        this.owner = owner;
        this.method = method;
        method.maxStack = SPARE_STACK;
        method.maxLocals = Type.getArgumentsAndReturnSizes(method.desc) >> 2; // ASM counts a receiver in.
        if ((method.access & ACC_STATIC) != 0) method.maxLocals--;
    }

    /** Lets variables stay in the locals in which the method's arguments arrive. */
    void receive(int[] variables) {
        int local = 0;
        for (int variable : variables) {
            locals.put(variable, local);
            local += Kind.ofVariable(variable).size();
        }
    }

    /**
     * Loads numbers from the constant pool at the method's start only. HotSpot thinks that such a load can throw, and
     * does not compile a method in which something can throw past a monitor-exit.
     */
    void hoistNumbers() {
        hoisted = new LinkedHashMap<>();
    }

    Label label(int index) {
        return labels.computeIfAbsent(index, unused -> new Label());
    }

    /** Where a super call that names the caller's own class starts to look. */
    String superTarget() {
        return Names.internal((owner.getAccessFlags() & ACC_INTERFACE) == 0 ? owner.getSuperclass() : owner.getType());
    }

    void reserveStack(int operands) {
        method.maxStack = Math.max(method.maxStack, operands + SPARE_STACK);
    }

    void load(int variable) {
        visitVarInsn(Kind.ofVariable(variable).opcode(ILOAD), local(variable));
    }

    void store(int variable) {
        visitVarInsn(Kind.ofVariable(variable).opcode(ISTORE), local(variable));
    }

    void pop(Kind kind) {
        visitInsn(kind.size() == 2 ? POP2 : POP);
    }

    void push(Kind kind, long bits) {
        switch (kind) {
            case REFERENCE -> visitInsn(ACONST_NULL);
            case INT -> pushInt((int) bits);
            case LONG -> pushNumber(kind, bits == 0 || bits == 1 ? LCONST_0 + (int) bits : NOP, bits);
            case FLOAT -> pushNumber(kind, bits == 0 ? FCONST_0 : NOP, Float.intBitsToFloat((int) bits));
            case DOUBLE -> pushNumber(kind, bits == 0 ? DCONST_0 : NOP, Double.longBitsToDouble(bits));
        }
    }

    /** Pushes a string, class, method type or method handle. */
    void pushConstant(Object constant) {
        if (constant instanceof String text && !fitsPool(text)) {
            pushPieces(text);
            visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "intern", "()Ljava/lang/String;", false);
        } else if (constant instanceof Type type && type.getSort() < Type.ARRAY) {
            visitFieldInsn(GETSTATIC, box(type), "TYPE", "Ljava/lang/Class;");
        } else {
            visitLdcInsn(constant);
        }
    }

    static boolean fitsPool(String text) {
        return text.length() <= STRING_LIMIT;
    }

    void newArray(String descriptor) {
        Integer primitive = ARRAY_TYPES.get(descriptor.charAt(1));
        if (primitive == null) visitTypeInsn(ANEWARRAY, Names.internal(descriptor.substring(1)));
        else visitIntInsn(NEWARRAY, primitive);
    }

    /** The data travels as a string, a byte to a character: a store for each element would soon fill the method. */
    void fillArray(ArrayPayload payload) {
        StringBuilder bytes = new StringBuilder();
        for (Number element : payload.getArrayElements()) {
            for (int i = 0; i < payload.getElementWidth(); i++)
                bytes.append((char) (element.longValue() >> 8 * i & 0xff));
        }
        pushPieces(bytes.toString());
        callHost("ArrayData", "fill", "(Ljava/lang/Object;Ljava/lang/String;)V");
    }

    void choose(int[] keys, int[] targets, int otherwise) {
        Label[] cases = Arrays.stream(targets).mapToObj(this::label).toArray(Label[]::new);
        if (keys.length > 0 && (long) keys[keys.length - 1] - keys[0] == keys.length - 1) {
            visitTableSwitchInsn(keys[0], keys[keys.length - 1], label(otherwise), cases);
        } else {
            visitLookupSwitchInsn(label(otherwise), keys, cases);
        }
    }

    void callHost(String type, String name, String descriptor) {
        visitMethodInsn(INVOKESTATIC, "droidsweep/host/loading/" + type, name, descriptor, false);
    }

    private void pushPieces(String text) {
        for (int from = 0; from == 0 || from < text.length(); from += STRING_LIMIT) {
            visitLdcInsn(text.substring(from, Math.min(text.length(), from + STRING_LIMIT)));
            if (from == 0) continue;
            visitMethodInsn(
                    INVOKEVIRTUAL, "java/lang/String", "concat", "(Ljava/lang/String;)Ljava/lang/String;", false);
        }
    }

    private void pushInt(int value) {
        if (value >= -1 && value <= 5) visitInsn(ICONST_0 + value);
        else if (value == (byte) value) visitIntInsn(BIPUSH, value);
        else if (value == (short) value) visitIntInsn(SIPUSH, value);
        else pushNumber(Kind.INT, NOP, value);
    }

    private void pushNumber(Kind kind, int shortcut, Number value) {
        if (shortcut != NOP) visitInsn(shortcut);
        else if (hoisted == null) visitLdcInsn(value);
        else visitVarInsn(kind.opcode(ILOAD), hoisted.computeIfAbsent(value, unused -> hoist(kind, value)));
    }

    private int hoist(Kind kind, Number value) {
        int local = newLocal(kind);
        method.instructions.insert(new VarInsnNode(kind.opcode(ISTORE), local));
        method.instructions.insert(new LdcInsnNode(value));
        return local;
    }

    private int local(int variable) {
        return locals.computeIfAbsent(variable, unused -> newLocal(Kind.ofVariable(variable)));
    }

    private int newLocal(Kind kind) {
        method.maxLocals += kind.size();
        return method.maxLocals - kind.size();
    }

    private static String box(Type primitive) {
        String name = primitive.getClassName();
        return "java/lang/"
                + switch (name) {
                    case "int" -> "Integer";
                    case "char" -> "Character";
                    default -> Character.toUpperCase(name.charAt(0)) + name.substring(1);
                };
    }
}
