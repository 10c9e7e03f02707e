package droidsweep.rewriter;

import com.android.tools.smali.dexlib2.Opcode;
import com.android.tools.smali.dexlib2.builder.MutableMethodImplementation;
import com.android.tools.smali.dexlib2.builder.instruction.BuilderInstruction35c;
import com.android.tools.smali.dexlib2.dexbacked.DexBackedDexFile;
import com.android.tools.smali.dexlib2.iface.ClassDef;
import com.android.tools.smali.dexlib2.iface.Method;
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

/** Usage: Insert FOLDER SITE... Makes each site in the folder's dex files begin with Gate.enter(). */
public final class Insert {
    private static final ImmutableMethodReference ENTER =
            new ImmutableMethodReference("Ldroidsweep/gate/Gate;", "enter", List.of(), "V");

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
            boolean isSite = method.getImplementation() != null && sites.contains(name(type) + "." + method.getName());
            methods.add(isSite ? gated(method) : method);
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

    private static Method gated(Method method) {
        MutableMethodImplementation code = new MutableMethodImplementation(method.getImplementation());
        code.addInstruction(0, new BuilderInstruction35c(Opcode.INVOKE_STATIC, 0, 0, 0, 0, 0, 0, ENTER));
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

    private static String name(ClassDef type) {
        return type.getType().substring(1, type.getType().length() - 1).replace('/', '.');
    }
}
