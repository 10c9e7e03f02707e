package droidsweep.translator;

import static droidsweep.translator.Kind.INT;
import static droidsweep.translator.Kind.LONG;
import static droidsweep.translator.Kind.REFERENCE;
import static org.objectweb.asm.Opcodes.*;

import com.android.tools.smali.dexlib2.Opcode;
import com.android.tools.smali.dexlib2.iface.instruction.Instruction;
import com.android.tools.smali.dexlib2.iface.instruction.OneRegisterInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.ReferenceInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.SwitchElement;
import com.android.tools.smali.dexlib2.iface.instruction.SwitchPayload;
import com.android.tools.smali.dexlib2.iface.instruction.ThreeRegisterInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.TwoRegisterInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.WideLiteralInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.formats.ArrayPayload;
import com.android.tools.smali.dexlib2.iface.reference.FieldReference;
import com.android.tools.smali.dexlib2.iface.reference.Reference;
import com.android.tools.smali.dexlib2.iface.reference.TypeReference;

/** Turns one dex instruction into a step, given what the registers hold before it. */
final class Decoder {
    private final Body body;
    private final int index;
    private final Value[] state;
    private final Instruction instruction;
    private final Opcode opcode;
    private final int a;
    private final int b;
    private final int c;
    private final Step step = new Step();

    private Decoder(Body body, int index, Value[] state) {
        this.body = body;
        this.index = index;
        this.state = state;
        instruction = body.at(index);
        opcode = instruction.getOpcode();
        a = instruction instanceof OneRegisterInstruction one ? one.getRegisterA() : Step.NONE;
        b = instruction instanceof TwoRegisterInstruction two ? two.getRegisterB() : Step.NONE;
        c = instruction instanceof ThreeRegisterInstruction three ? three.getRegisterC() : Step.NONE;
    }

    static Step decode(Body body, int index, Value[] state) {
        return new Decoder(body, index, state).decode();
    }

    private Step decode() {
        return switch (opcode) {
            // The instruction before a move-result stores the result itself.
            case NOP, MOVE_RESULT, MOVE_RESULT_WIDE, MOVE_RESULT_OBJECT -> step;
            case MOVE,
                    MOVE_FROM16,
                    MOVE_16,
                    MOVE_WIDE,
                    MOVE_WIDE_FROM16,
                    MOVE_WIDE_16,
                    MOVE_OBJECT,
                    MOVE_OBJECT_FROM16,
                    MOVE_OBJECT_16 -> move();
            case MOVE_EXCEPTION -> step.does(code -> {}).writes(a, REFERENCE);
            case RETURN_VOID -> step.does(RETURN);
            case RETURN, RETURN_WIDE, RETURN_OBJECT -> leave(Kind.of(body.method.getReturnType()));
            case CONST_4, CONST_16, CONST, CONST_HIGH16, CONST_WIDE_16, CONST_WIDE_32, CONST_WIDE, CONST_WIDE_HIGH16 ->
                step.writes(a, null, Value.constant(literal(), opcode.setsWideRegister()));
            case CONST_STRING, CONST_STRING_JUMBO, CONST_CLASS, CONST_METHOD_HANDLE, CONST_METHOD_TYPE ->
                step.does(code -> code.pushConstant(Constants.of(reference()))).writes(a, REFERENCE);
            case MONITOR_ENTER -> step.reads(REFERENCE.variable(a)).does(MONITORENTER);
            case MONITOR_EXIT -> step.reads(REFERENCE.variable(a)).does(MONITOREXIT);
            case CHECK_CAST -> onType(CHECKCAST).reads(REFERENCE.variable(a)).writes(a, type());
            case INSTANCE_OF -> onType(INSTANCEOF).reads(REFERENCE.variable(b)).writes(a, INT);
            case NEW_INSTANCE -> onType(NEW).writes(a, REFERENCE);
            case ARRAY_LENGTH ->
                step.reads(REFERENCE.variable(b)).does(ARRAYLENGTH).writes(a, INT);
            case NEW_ARRAY ->
                step.reads(INT.variable(b)).does(code -> code.newArray(type())).writes(a, type());
            case FILLED_NEW_ARRAY, FILLED_NEW_ARRAY_RANGE -> Calls.filledArray(body, index);
            case FILL_ARRAY_DATA ->
                step.reads(REFERENCE.variable(a)).does(code -> code.fillArray((ArrayPayload) body.payload(index)));
            case THROW -> step.reads(REFERENCE.variable(a)).does(ATHROW);
            case GOTO, GOTO_16, GOTO_32 -> jump(GOTO);
            case PACKED_SWITCH, SPARSE_SWITCH -> choose();
            case IF_EQ, IF_NE, IF_LT, IF_GE, IF_GT, IF_LE -> compare(opcode.ordinal() - Opcode.IF_EQ.ordinal());
            case IF_EQZ, IF_NEZ, IF_LTZ, IF_GEZ, IF_GTZ, IF_LEZ -> test(opcode.ordinal() - Opcode.IF_EQZ.ordinal());
            case AGET -> load(state[b].elementKind(INT));
            case AGET_WIDE -> load(state[b].elementKind(LONG));
            case AGET_OBJECT -> load(REFERENCE);
            case AGET_BOOLEAN, AGET_BYTE -> load(INT).does(BALOAD);
            case AGET_CHAR -> load(INT).does(CALOAD);
            case AGET_SHORT -> load(INT).does(SALOAD);
            case APUT -> store(state[b].elementKind(state[a].canBe(INT) ? INT : Kind.FLOAT));
            case APUT_WIDE -> store(state[b].elementKind(state[a].canBe(LONG) ? LONG : Kind.DOUBLE));
            case APUT_OBJECT -> store(REFERENCE);
            case APUT_BOOLEAN, APUT_BYTE -> store(INT).does(BASTORE);
            case APUT_CHAR -> store(INT).does(CASTORE);
            case APUT_SHORT -> store(INT).does(SASTORE);
            case IGET, IGET_WIDE, IGET_OBJECT, IGET_BOOLEAN, IGET_BYTE, IGET_CHAR, IGET_SHORT -> field(GETFIELD);
            case IPUT, IPUT_WIDE, IPUT_OBJECT, IPUT_BOOLEAN, IPUT_BYTE, IPUT_CHAR, IPUT_SHORT -> field(PUTFIELD);
            case SGET, SGET_WIDE, SGET_OBJECT, SGET_BOOLEAN, SGET_BYTE, SGET_CHAR, SGET_SHORT -> field(GETSTATIC);
            case SPUT, SPUT_WIDE, SPUT_OBJECT, SPUT_BOOLEAN, SPUT_BYTE, SPUT_CHAR, SPUT_SHORT -> field(PUTSTATIC);
            case INVOKE_VIRTUAL, INVOKE_VIRTUAL_RANGE -> Calls.invoke(body, index, INVOKEVIRTUAL);
            case INVOKE_INTERFACE, INVOKE_INTERFACE_RANGE -> Calls.invoke(body, index, INVOKEINTERFACE);
            case INVOKE_STATIC, INVOKE_STATIC_RANGE -> Calls.invoke(body, index, INVOKESTATIC);
            case INVOKE_DIRECT, INVOKE_DIRECT_RANGE -> Calls.invoke(body, index, INVOKESPECIAL);
            case INVOKE_SUPER, INVOKE_SUPER_RANGE -> Calls.invokeSuper(body, index);
            case INVOKE_POLYMORPHIC, INVOKE_POLYMORPHIC_RANGE -> Calls.invokePolymorphic(body, index);
            case INVOKE_CUSTOM, INVOKE_CUSTOM_RANGE -> Calls.invokeCustom(body, index);
            default -> Arithmetic.decode(instruction, a, b, c);
        };
    }

    private Step move() {
        step.source = b;
        return step.writes(a, null, state[b]);
    }

    private Step leave(Kind kind) {
        return step.reads(kind.variable(a)).does(kind.opcode(IRETURN));
    }

    private Step onType(int operation) {
        return step.does(code -> code.visitTypeInsn(operation, Names.internal(type())));
    }

    private Step jump(int operation) {
        return step.does(code -> code.visitJumpInsn(operation, code.label(body.jumps[index][0])));
    }

    private Step choose() {
        SwitchPayload table = (SwitchPayload) body.payload(index);
        int[] keys = table.getSwitchElements().stream()
                .mapToInt(SwitchElement::getKey)
                .toArray();
        return step.reads(INT.variable(a)).does(code -> code.choose(keys, body.jumps[index], index + 1));
    }

    /** Dex and the JVM list their conditions in the same order: ==, !=, <, >=, >, <=. */
    private Step compare(int condition) {
        boolean numbers = condition > 1 || state[a].canBe(INT) && state[b].canBe(INT);
        Kind kind = numbers ? INT : REFERENCE;
        return jump((numbers ? IF_ICMPEQ : IF_ACMPEQ) + condition).reads(kind.variable(a), kind.variable(b));
    }

    private Step test(int condition) {
        boolean number = condition > 1 || state[a].canBe(INT);
        return jump((number ? IFEQ : IFNULL) + condition).reads((number ? INT : REFERENCE).variable(a));
    }

    private Step load(Kind kind) {
        step.reads(REFERENCE.variable(b), INT.variable(c)).does(kind.opcode(IALOAD));
        return step.writes(a, kind, state[b].element(kind));
    }

    private Step store(Kind kind) {
        return step.reads(REFERENCE.variable(b), INT.variable(c), kind.variable(a))
                .does(kind.opcode(IASTORE));
    }

    private Step field(int operation) {
        FieldReference field = (FieldReference) reference();
        String type = field.getType();
        step.does(code ->
                code.visitFieldInsn(operation, Names.internal(field.getDefiningClass()), field.getName(), type));
        return switch (operation) {
            case GETFIELD -> step.reads(REFERENCE.variable(b)).writes(a, type);
            case PUTFIELD -> step.reads(REFERENCE.variable(b), Kind.of(type).variable(a));
            case GETSTATIC -> step.writes(a, type);
            default -> step.reads(Kind.of(type).variable(a));
        };
    }

    private long literal() {
        return ((WideLiteralInstruction) instruction).getWideLiteral();
    }

    private Reference reference() {
        return ((ReferenceInstruction) instruction).getReference();
    }

    private String type() {
        return ((TypeReference) reference()).getType();
    }
}
