package droidsweep.host.time;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClockTest {
    @BeforeEach
    void rewind() {
        Clock.rewind();
    }

    @Test
    void theDateStartsAtAFixedMomentAndFollowsTheClock() {
        Clock.advanceTo(Clock.afterMillis(1_500));
        assertEquals(Instant.parse("2025-06-15T12:00:01.500Z").toEpochMilli(), Clock.dateAt(Clock.now()));
    }

    @Test
    void timeNeverGoesBack() {
        long start = Clock.now();
        Clock.advanceTo(start - 1);
        assertEquals(start, Clock.now());
        assertEquals(start, Clock.after(-5));
    }

    @Test
    void aDelayThatOverflowsNeverEnds() {
        assertEquals(Clock.NEVER, Clock.after(Long.MAX_VALUE));
        assertEquals(Clock.NEVER, Clock.afterMillis(Long.MAX_VALUE / 1_000));
    }

    @Test
    void manyReadsAreABusyWaitOnlyWhileTimeStandsStill() {
        assertEquals(0, busyWaitsIn(4_000));
        Clock.advanceTo(Clock.afterMillis(1));
        assertEquals(0, busyWaitsIn(4_000));
        assertEquals(1, busyWaitsIn(4_000));
    }

    private static long busyWaitsIn(int reads) {
        return IntStream.range(0, reads).filter(read -> Clock.countRead()).count();
    }
}
