package droidsweep.translator;

import java.util.function.Consumer;

/** One dex instruction in the JVM's terms: push the operands, run the operation, store the result. */
final class Step {
    static final int NONE = -1;
    private static final int[] NO_OPERANDS = {};

    /** Variables, in the order in which they are pushed. */
    int[] operands = NO_OPERANDS;
    /** Null for constants and moves, which are done once for each kind that is read later. */
    Consumer<Code> operation;
    /** What the operation leaves on the stack, if anything. */
    Kind pushes;
    /** The register that is written, and what it then holds. */
    int target = NONE;

    Value result;
    /** The register that a move copies. */
    int source = NONE;

    Step reads(int... variables) {
        operands = variables;
        return this;
    }

    Step does(Consumer<Code> operation) {
        this.operation = operation;
        return this;
    }

    Step does(int opcode) {
        return does(code -> code.visitInsn(opcode));
    }

    Step writes(int register, Kind kind) {
        return writes(register, kind, Value.of(kind));
    }

    Step writes(int register, String descriptor) {
        return writes(register, Kind.of(descriptor), Value.of(descriptor));
    }

    Step writes(int register, Kind pushes, Value result) {
        this.target = register;
        this.pushes = pushes;
        this.result = result;
        return this;
    }
}
