package droidsweep.host.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessExitTest {
    @AfterEach
    void forget() {
        ProcessExit.forget();
    }

    @Test
    void theFirstCauseCounts() {
        Throwable first = new IllegalStateException();
        ProcessExit.crash(Thread.currentThread(), first);
        assertThrows(ProcessExit.Killed.class, () -> ProcessExit.exit(0));
        assertEquals("crash", ProcessExit.pending().kind());
        assertSame(first, ProcessExit.pending().thrown());
    }

    @Test
    void theErrorThatUnwindsAThreadIsNoCrash() {
        ProcessExit.crash(Thread.currentThread(), new ProcessExit.Killed());
        assertNull(ProcessExit.pending());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aThreadOfAnEndedProcessCannotCrashTheNextOne(boolean orphan) throws InterruptedException {
        Thread thread = new Thread(() -> ProcessExit.crash(Thread.currentThread(), new IllegalStateException()));
        ProcessExit.markOrphans(List.of(orphan ? thread : new Thread()));
        thread.start();
        thread.join();
        assertEquals(!orphan, ProcessExit.isPending());
    }
}
