package droidsweep.translator;

import java.util.Objects;

/**
 * What is known about a register at one point.
 *
 * @param kinds the bits of the kinds that it can be read as
 * @param literal its bits, if it is the same constant on every path
 * @param array its descriptor if it is an array with primitive elements at some depth, NULL if it is null, else null
 */
record Value(int kinds, Long literal, String array) {
    private static final String NULL = "null";
    private static final int NARROW = Kind.INT.bit | Kind.FLOAT.bit;
    private static final int WIDE = Kind.LONG.bit | Kind.DOUBLE.bit;
    private static final Value[] PLAIN = new Value[Kind.ALL.length];

    static final Value UNDEFINED = new Value(0, null, null);

    static {
        for (Kind kind : Kind.ALL) PLAIN[kind.ordinal()] = new Value(kind.bit, null, null);
    }

    static Value of(Kind kind) {
        return PLAIN[kind.ordinal()];
    }

    static Value of(String descriptor) {
        boolean primitiveArray = descriptor.charAt(0) == '[' && !descriptor.endsWith(";");
        return primitiveArray ? new Value(Kind.REFERENCE.bit, null, descriptor) : of(Kind.of(descriptor));
    }

    static Value constant(long bits, boolean wide) {
        if (wide) return new Value(WIDE, bits, null);
        return bits == 0 ? new Value(NARROW | Kind.REFERENCE.bit, bits, NULL) : new Value(NARROW, bits, null);
    }

    boolean canBe(Kind kind) {
        return (kinds & kind.bit) != 0;
    }

    boolean isNull() {
        return NULL.equals(array);
    }

    /** The element of this array, given the kind that the instruction suggests. */
    Value element(Kind suggested) {
        // Reading from null always throws, so the result may pass for anything.
        if (isNull()) return new Value(suggested.size() == 2 ? WIDE : NARROW | Kind.REFERENCE.bit, null, NULL);
        return array == null ? of(suggested) : of(array.substring(1));
    }

    /** Dex has one instruction for int and float elements, and one for long and double. */
    Kind elementKind(Kind suggested) {
        return array == null || isNull() ? suggested : Kind.of(array.substring(1));
    }

    /** Returns this very object if the other adds nothing. */
    Value merge(Value other) {
        if (this == other) return this;
        String common = isNull() ? other.array : other.isNull() || Objects.equals(array, other.array) ? array : null;
        Long same = Objects.equals(literal, other.literal) ? literal : null;
        int both = kinds & other.kinds;
        return both == kinds && same == literal && Objects.equals(common, array) ? this : new Value(both, same, common);
    }
}
