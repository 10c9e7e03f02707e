package droidsweep.host.process;

import static org.junit.jupiter.api.Assertions.assertEquals;

import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.ProcessExit;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class CrashReportsTest {
    private static final String APP = "org.example.Notes";
    private static final String HOST = "droidsweep.host.system.components.Services";

    @Test
    void theHostsFramesAreLeftOut() {
        assertEquals(List.of(APP, "android.view.View"), classesIn(thrownIn(APP, HOST, "android.view.View")));
    }

    @Test
    void aHostFrameThatThrewStaysOnTop() {
        assertEquals(List.of(HOST, APP), classesIn(thrownIn(HOST, APP)));
    }

    @Test
    void anExceptionThatAPhoneThrowsTooHasNoHostFrame() {
        assertEquals(List.of(APP), classesIn(PlatformExceptions.mark(thrownIn(HOST, APP))));
    }

    @Test
    void aCircleOfCausesIsWrittenOnce() {
        Throwable outer = thrownIn(APP);
        outer.initCause(thrownIn("org.example.Store").initCause(outer));
        assertEquals(List.of(APP, "org.example.Store"), classesIn(outer));
    }

    private static Throwable thrownIn(String... classes) {
        Throwable thrown = new IllegalStateException();
        thrown.setStackTrace(Arrays.stream(classes)
                .map(name -> new StackTraceElement(name, "run", "A.java", 1))
                .toArray(StackTraceElement[]::new));
        return thrown;
    }

    private static List<String> classesIn(Throwable thrown) {
        return CrashReports.of(new ProcessExit.Cause("crash", "main", thrown, null), "org.example")
                .lines()
                .filter(line -> line.startsWith("\tat "))
                .map(line -> line.substring("\tat ".length(), line.indexOf(".run(")))
                .toList();
    }
}
