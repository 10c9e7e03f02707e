package droidsweep.rewriter;

import com.android.tools.smali.dexlib2.Opcode;
import com.android.tools.smali.dexlib2.builder.BuilderInstruction;
import com.android.tools.smali.dexlib2.builder.MutableMethodImplementation;
import com.android.tools.smali.dexlib2.builder.instruction.BuilderInstruction11x;
import com.android.tools.smali.dexlib2.builder.instruction.BuilderInstruction30t;
import com.android.tools.smali.dexlib2.builder.instruction.BuilderInstruction35c;
import com.android.tools.smali.dexlib2.dexbacked.DexBackedDexFile;
import com.android.tools.smali.dexlib2.iface.ClassDef;
import com.android.tools.smali.dexlib2.iface.Method;
import com.android.tools.smali.dexlib2.iface.instruction.OneRegisterInstruction;
import com.android.tools.smali.dexlib2.immutable.ImmutableClassDef;
import com.android.tools.smali.dexlib2.immutable.ImmutableMethod;
import com.android.tools.smali.dexlib2.immutable.reference.ImmutableMethodReference;
import com.android.tools.smali.dexlib2.writer.io.FileDataStore;
import com.android.tools.smali.dexlib2.writer.pool.DexPool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Usage: Insert FOLDER SITE... Puts a call of the gate at each site in the folder's dex files. */
public final class Insert {
    private Insert() {}

    public static void main(String[] arguments) throws IOException {
        List<String> sites = List.of(arguments).subList(1, arguments.length);
        try (var files = Files.newDirectoryStream(Path.of(arguments[0]), "*.dex")) {
            for (Path file : files) rewrite(file, sites);
        }
    }

    private static void rewrite(Path file, List<String> sites) throws IOException {
        DexBackedDexFile dex = new DexBackedDexFile(null, Files.readAllBytes(file));
        if (dex.getClasses().stream().noneMatch(type -> hasSite(type, sites))) return;
        DexPool pool = new DexPool(dex.getOpcodes());
        for (ClassDef type : dex.getClasses()) pool.internClass(hasSite(type, sites) ? gated(type, sites) : type);
        FileDataStore store = new FileDataStore(file.toFile());
        pool.writeTo(store);
        store.close();
    }

    private static boolean hasSite(ClassDef type, List<String> sites) {
        String prefix = name(type) + ".";
        return sites.stream().anyMatch(site -> site.startsWith(prefix));
    }

    private static ClassDef gated(ClassDef type, List<String> sites) {
        List<Method> methods = new ArrayList<>();
        for (Method method : type.getMethods()) {
            String site = name(type) + "." + method.getName();
            boolean atEntry = sites.contains(site);
            boolean atReturn = sites.contains(site + ".return");
            boolean isSite = method.getImplementation() != null && (atEntry || atReturn);
            methods.add(isSite ? gated(method, atEntry, atReturn) : method);
        }
        return new ImmutableClassDef(
                type.getType(),
                type.getAccessFlags(),
                type.getSuperclass(),
                type.getInterfaces(),
                type.getSourceFile(),
                type.getAnnotations(),
                type.getFields(),
                methods);
    }

    private static Method gated(Method method, boolean atEntry, boolean atReturn) {
        MutableMethodImplementation code = new MutableMethodImplementation(method.getImplementation());
        if (atReturn) gateReturns(code);
        if (atEntry) code.addInstruction(0, callOf("enter"));
        return new ImmutableMethod(
                method.getDefiningClass(),
                method.getName(),
                method.getParameters(),
                method.getReturnType(),
                method.getAccessFlags(),
                method.getAnnotations(),
                method.getHiddenApiRestrictions(),
                code);
    }

    /** Each return moves to the method's end. In a try block, ART would check the new call against the handlers. */
    private static void gateReturns(MutableMethodImplementation code) {
        for (BuilderInstruction instruction : List.copyOf(code.getInstructions())) {
            if (instruction.getOpcode() != Opcode.RETURN_OBJECT) continue;
            int result = ((OneRegisterInstruction) instruction).getRegisterA();
            BuilderInstruction call = callOf("leave");
            code.addInstruction(call);
            code.addInstruction(new BuilderInstruction11x(Opcode.RETURN_OBJECT, result));
            code.replaceInstruction(
                    instruction.getLocation().getIndex(),
                    new BuilderInstruction30t(Opcode.GOTO_32, call.getLocation().addNewLabel()));
        }
    }

    private static BuilderInstruction callOf(String name) {
        var method = new ImmutableMethodReference("Ldroidsweep/gate/Gate;", name, List.of(), "V");
        return new BuilderInstruction35c(Opcode.INVOKE_STATIC, 0, 0, 0, 0, 0, 0, method);
    }

    private static String name(ClassDef type) {
        return type.getType().substring(1, type.getType().length() - 1).replace('/', '.');
    }
}
