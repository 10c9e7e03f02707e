package droidsweep.translator;

import static droidsweep.translator.Kind.DOUBLE;
import static droidsweep.translator.Kind.FLOAT;
import static droidsweep.translator.Kind.INT;
import static droidsweep.translator.Kind.LONG;
import static org.objectweb.asm.Opcodes.*;

import com.android.tools.smali.dexlib2.Opcode;
import com.android.tools.smali.dexlib2.iface.instruction.Instruction;
import com.android.tools.smali.dexlib2.iface.instruction.NarrowLiteralInstruction;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** Dex's arithmetic, conversions and comparisons. Each means just what its JVM namesake does. */
final class Arithmetic {
    /** A unary operation has no right operand. */
    private record Operation(int opcode, Kind left, Kind right, Kind result) {}

    private static final Map<Opcode, Operation> OPERATIONS = new EnumMap<>(Opcode.class);

    static {
        Map<String, Integer> binary = Map.ofEntries(
                Map.entry("add", IADD),
                Map.entry("sub", ISUB),
                Map.entry("rsub", ISUB),
                Map.entry("mul", IMUL),
                Map.entry("div", IDIV),
                Map.entry("rem", IREM),
                Map.entry("and", IAND),
                Map.entry("or", IOR),
                Map.entry("xor", IXOR),
                Map.entry("shl", ISHL),
                Map.entry("shr", ISHR),
                Map.entry("ushr", IUSHR));
        for (Opcode opcode : Opcode.values()) {
            String[] words = opcode.name.split("[-/]"); // such as add-int/2addr
            if (!binary.containsKey(words[0])) continue;
            Kind kind = Kind.valueOf(words[1].toUpperCase(Locale.ROOT));
            Kind right = words[0].contains("sh") ? INT : kind;
            OPERATIONS.put(opcode, new Operation(kind.opcode(binary.get(words[0])), kind, right, kind));
        }
        OPERATIONS.put(Opcode.CMPL_FLOAT, new Operation(FCMPL, FLOAT, FLOAT, INT));
        OPERATIONS.put(Opcode.CMPG_FLOAT, new Operation(FCMPG, FLOAT, FLOAT, INT));
        OPERATIONS.put(Opcode.CMPL_DOUBLE, new Operation(DCMPL, DOUBLE, DOUBLE, INT));
        OPERATIONS.put(Opcode.CMPG_DOUBLE, new Operation(DCMPG, DOUBLE, DOUBLE, INT));
        OPERATIONS.put(Opcode.CMP_LONG, new Operation(LCMP, LONG, LONG, INT));
        unary(Opcode.NEG_INT, INEG, INT, INT);
        unary(Opcode.NEG_LONG, LNEG, LONG, LONG);
        unary(Opcode.NEG_FLOAT, FNEG, FLOAT, FLOAT);
        unary(Opcode.NEG_DOUBLE, DNEG, DOUBLE, DOUBLE);
        unary(Opcode.NOT_INT, IXOR, INT, INT);
        unary(Opcode.NOT_LONG, LXOR, LONG, LONG);
        unary(Opcode.INT_TO_LONG, I2L, INT, LONG);
        unary(Opcode.INT_TO_FLOAT, I2F, INT, FLOAT);
        unary(Opcode.INT_TO_DOUBLE, I2D, INT, DOUBLE);
        unary(Opcode.LONG_TO_INT, L2I, LONG, INT);
        unary(Opcode.LONG_TO_FLOAT, L2F, LONG, FLOAT);
        unary(Opcode.LONG_TO_DOUBLE, L2D, LONG, DOUBLE);
        unary(Opcode.FLOAT_TO_INT, F2I, FLOAT, INT);
        unary(Opcode.FLOAT_TO_LONG, F2L, FLOAT, LONG);
        unary(Opcode.FLOAT_TO_DOUBLE, F2D, FLOAT, DOUBLE);
        unary(Opcode.DOUBLE_TO_INT, D2I, DOUBLE, INT);
        unary(Opcode.DOUBLE_TO_LONG, D2L, DOUBLE, LONG);
        unary(Opcode.DOUBLE_TO_FLOAT, D2F, DOUBLE, FLOAT);
        unary(Opcode.INT_TO_BYTE, I2B, INT, INT);
        unary(Opcode.INT_TO_CHAR, I2C, INT, INT);
        unary(Opcode.INT_TO_SHORT, I2S, INT, INT);
    }

    private Arithmetic() {}

    private static void unary(Opcode dex, int opcode, Kind from, Kind to) {
        OPERATIONS.put(dex, new Operation(opcode, from, null, to));
    }

    static Step decode(Instruction instruction, int a, int b, int c) {
        Opcode dex = instruction.getOpcode();
        Operation operation = OPERATIONS.get(dex);
        if (operation == null) throw new Untranslatable("it uses the instruction " + dex.name);
        Step step = new Step().writes(a, operation.result);
        if (instruction instanceof NarrowLiteralInstruction literal) {
            return withLiteral(step, dex, operation, literal.getNarrowLiteral()).reads(INT.variable(b));
        }
        if (dex == Opcode.NOT_INT || dex == Opcode.NOT_LONG) {
            return withLiteral(step, dex, operation, -1).reads(operation.left.variable(b));
        }
        step.does(operation.opcode);
        if (operation.right == null) return step.reads(operation.left.variable(b));
        boolean inPlace = c == Step.NONE;
        return step.reads(operation.left.variable(inPlace ? a : b), operation.right.variable(inPlace ? b : c));
    }

    private static Step withLiteral(Step step, Opcode dex, Operation operation, int literal) {
        return step.does(code -> {
            code.push(operation.left, literal);
            if (dex == Opcode.RSUB_INT || dex == Opcode.RSUB_INT_LIT8) code.visitInsn(SWAP);
            code.visitInsn(operation.opcode);
        });
    }
}
