package droidsweep.translator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ValueTest {
    @Test
    void onlyANarrowZeroCanAlsoBeNull() {
        assertEquals(List.of(Kind.INT, Kind.FLOAT, Kind.REFERENCE), kinds(Value.constant(0, false)));
        assertEquals(List.of(Kind.INT, Kind.FLOAT), kinds(Value.constant(1, false)));
        assertEquals(List.of(Kind.LONG, Kind.DOUBLE), kinds(Value.constant(0, true)));
    }

    @Test
    void aMergeKeepsTheKindsThatBothPathsAllow() {
        assertEquals(List.of(Kind.FLOAT), kinds(Value.constant(0, false).merge(Value.of("F"))));
        assertEquals(List.of(), kinds(Value.of("I").merge(Value.of("Ljava/lang/String;"))));
    }

    @Test
    void aMergeKeepsALiteralOnlyIfBothPathsHaveIt() {
        Value constant = Value.constant(1_000, false);
        assertSame(constant, constant.merge(Value.constant(1_000, false)));
        assertNull(constant.merge(Value.constant(2, false)).literal());
    }

    @Test
    void anArrayThatMayBeNullKeepsItsElementType() {
        Value matrix = Value.constant(0, false).merge(Value.of("[[F"));
        assertEquals(Kind.FLOAT, matrix.element(Kind.REFERENCE).elementKind(Kind.INT));
    }

    private static List<Kind> kinds(Value value) {
        return Arrays.stream(Kind.ALL).filter(value::canBe).toList();
    }
}
