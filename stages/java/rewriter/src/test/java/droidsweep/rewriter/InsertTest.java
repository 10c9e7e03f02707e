package droidsweep.rewriter;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.android.tools.smali.dexlib2.Opcode;
import com.android.tools.smali.dexlib2.Opcodes;
import com.android.tools.smali.dexlib2.dexbacked.DexBackedDexFile;
import com.android.tools.smali.dexlib2.iface.Method;
import com.android.tools.smali.dexlib2.iface.instruction.Instruction;
import com.android.tools.smali.dexlib2.iface.instruction.ReferenceInstruction;
import com.android.tools.smali.dexlib2.immutable.ImmutableClassDef;
import com.android.tools.smali.dexlib2.immutable.ImmutableMethod;
import com.android.tools.smali.dexlib2.immutable.ImmutableMethodImplementation;
import com.android.tools.smali.dexlib2.immutable.instruction.ImmutableInstruction10x;
import com.android.tools.smali.dexlib2.writer.io.MemoryDataStore;
import com.android.tools.smali.dexlib2.writer.pool.DexPool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InsertTest {
    private static final String TASK = "Lorg/example/Task;";

    @Test
    void onlyASiteBeginsWithTheGate(@TempDir Path folder) throws IOException {
        DexPool pool = new DexPool(Opcodes.getDefault());
        List<Method> methods = List.of(method("run"), method("runLater"));
        pool.internClass(new ImmutableClassDef(TASK, 0, "Ljava/lang/Object;", null, null, null, null, methods));
        MemoryDataStore store = new MemoryDataStore();
        pool.writeTo(store);
        Path dex = Files.write(folder.resolve("classes.dex"), store.getData());

        Insert.main(new String[] {folder.toString(), "org.example.Task.run"});

        assertEquals(
                Map.of("run", "Ldroidsweep/gate/Gate;->enter()V", "runLater", "return-void"), firstInstructions(dex));
    }

    private static Method method(String name) {
        var code = new ImmutableMethodImplementation(
                1, List.of(new ImmutableInstruction10x(Opcode.RETURN_VOID)), null, null);
        return new ImmutableMethod(TASK, name, null, "V", 0, null, null, code);
    }

    private static Map<String, String> firstInstructions(Path dex) throws IOException {
        Map<String, String> found = new HashMap<>();
        for (Method method : new DexBackedDexFile(null, Files.readAllBytes(dex))
                .getClasses()
                .iterator()
                .next()
                .getMethods()) {
            Instruction first =
                    method.getImplementation().getInstructions().iterator().next();
            found.put(
                    method.getName(),
                    first instanceof ReferenceInstruction call
                            ? call.getReference().toString()
                            : first.getOpcode().name);
        }
        return found;
    }
}
