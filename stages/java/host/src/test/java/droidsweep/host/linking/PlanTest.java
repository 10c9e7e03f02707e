package droidsweep.host.linking;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanTest {
    @Test
    void shadowsAndPatchesAreMergedAndReadBack(@TempDir Path folder) throws IOException {
        Plan plan = new Plan();
        plan.addShadow("a.Both", true, Set.of("draw"));
        plan.addShadow("a.Empty", false, Set.of());
        plan.addPatch("a.Both", "measure");
        plan.addPatch("a.Patched$Inner", "run");
        plan.write(folder.resolve("plan.txt"));
        assertEquals(
                Map.of(
                        "a.Both", new Plan.Entry(true, true, Set.of("draw", "measure")),
                        "a.Empty", new Plan.Entry(true, false, Set.of()),
                        "a.Patched$Inner", new Plan.Entry(false, false, Set.of("run"))),
                Plan.read(folder.resolve("plan.txt")).entries);
    }
}
