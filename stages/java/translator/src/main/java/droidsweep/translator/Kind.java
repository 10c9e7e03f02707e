package droidsweep.translator;

import org.objectweb.asm.Type;

/** What the JVM must know about a value when it does not verify. Dex registers are untyped. */
enum Kind {
    INT(Type.INT_TYPE),
    FLOAT(Type.FLOAT_TYPE),
    LONG(Type.LONG_TYPE),
    DOUBLE(Type.DOUBLE_TYPE),
    REFERENCE(Type.getObjectType("java/lang/Object"));

    static final Kind[] ALL = values();

    final Type type;
    final int bit = 1 << ordinal();

    Kind(Type type) {
        this.type = type;
    }

    static Kind of(CharSequence descriptor) {
        return switch (descriptor.charAt(0)) {
            case 'F' -> FLOAT;
            case 'J' -> LONG;
            case 'D' -> DOUBLE;
            case 'L', '[' -> REFERENCE;
            default -> INT;
        };
    }

    /** Adapts an instruction for ints, such as ILOAD or IADD, to this kind. */
    int opcode(int forInt) {
        return type.getOpcode(forInt);
    }

    int size() {
        return type.getSize();
    }

    /** A variable is a register used as one kind. Each gets a JVM local of its own, so no local ever changes kind. */
    int variable(int register) {
        return register * ALL.length + ordinal();
    }

    static Kind ofVariable(int variable) {
        return ALL[variable % ALL.length];
    }

    static int registerOf(int variable) {
        return variable / ALL.length;
    }
}
