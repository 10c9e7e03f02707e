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
import com.android.tools.smali.dexlib2.immutable.instruction.ImmutableInstruction11x;
import com.android.tools.smali.dexlib2.writer.io.MemoryDataStore;
import com.android.tools.smali.dexlib2.writer.pool.DexPool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InsertTest {
    private static final String TASK = "Lorg/example/Task;";

    @Test
    void onlyASiteBeginsWithTheGate(@TempDir Path folder) throws IOException {
        Path dex = write(folder, List.of(method("run"), method("runLater")));

        Insert.main(new String[] {folder.toString(), "org.example.Task.run"});

        assertEquals(
                Map.of("run", "Ldroidsweep/gate/Gate;->enter()V", "runLater", "return-void"), firstInstructions(dex));
    }

    @Test
    void eachReturnOfASiteGoesThroughTheGate(@TempDir Path folder) throws IOException {
        var result = new ImmutableInstruction11x(Opcode.RETURN_OBJECT, 0);
        var code = new ImmutableMethodImplementation(1, List.of(result, result), null, null);
        Path dex = write(folder, List.of(new ImmutableMethod(TASK, "work", null, TASK, 0, null, null, code)));

        Insert.main(new String[] {folder.toString(), "org.example.Task.work.return"});

        List<String> found = new ArrayList<>();
        methods(dex).iterator().next().getImplementation().getInstructions().forEach(each -> found.add(text(each)));
        String leave = "Ldroidsweep/gate/Gate;->leave()V";
        assertEquals(List.of("goto/32", "goto/32", leave, "return-object", leave, "return-object"), found);
    }

    private static Path write(Path folder, List<Method> methods) throws IOException {
        DexPool pool = new DexPool(Opcodes.getDefault());
        pool.internClass(new ImmutableClassDef(TASK, 0, "Ljava/lang/Object;", null, null, null, null, methods));
        MemoryDataStore store = new MemoryDataStore();
        pool.writeTo(store);
        return Files.write(folder.resolve("classes.dex"), store.getData());
    }

    private static Method method(String name) {
        var code = new ImmutableMethodImplementation(
                1, List.of(new ImmutableInstruction10x(Opcode.RETURN_VOID)), null, null);
        return new ImmutableMethod(TASK, name, null, "V", 0, null, null, code);
    }

    private static Map<String, String> firstInstructions(Path dex) throws IOException {
        Map<String, String> found = new HashMap<>();
        for (Method method : methods(dex)) {
            found.put(
                    method.getName(),
                    text(method.getImplementation().getInstructions().iterator().next()));
        }
        return found;
    }

    private static Iterable<? extends Method> methods(Path dex) throws IOException {
        return new DexBackedDexFile(null, Files.readAllBytes(dex))
                .getClasses()
                .iterator()
                .next()
                .getMethods();
    }

    private static String text(Instruction instruction) {
        return instruction instanceof ReferenceInstruction call
                ? call.getReference().toString()
                : instruction.getOpcode().name;
    }
}
