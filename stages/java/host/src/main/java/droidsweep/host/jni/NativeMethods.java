package droidsweep.host.jni;

import com.sun.jna.Function;
import com.sun.jna.JNIEnv;
import com.sun.jna.Library;
import com.sun.jna.Pointer;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.Type;

/**
 * Binds native methods to the functions that bear their names, as the JNI specification spells them. The JVM would do
 * so too, but only once for each class, and each process of the app has its own copy of the library.
 */
final class NativeMethods {
    private static final int REGISTER_NATIVES = 215;
    private static final Map<String, Object> WITH_OBJECTS = Map.of(Library.OPTION_ALLOW_OBJECTS, true);
    /** The class is all up to the last separator that comes before the types of the arguments. */
    private static final Pattern FUNCTION =
            Pattern.compile("Java_(\\w+?)_(?:[A-Za-z]|_[01])(?:[^_]|_[01])*(?:__\\w*)?");

    private static final Pattern ESCAPE = Pattern.compile("_(1|0\\p{XDigit}{4})?");

    private NativeMethods() {}

    static void bind(long library, List<String> exported, ClassLoader loader) {
        exported.stream()
                .map(FUNCTION::matcher)
                .filter(Matcher::matches)
                .map(function -> unescape(function.group(1)))
                .distinct()
                .forEach(name -> {
                    try {
                        for (Method method : Class.forName(name, false, loader).getDeclaredMethods()) {
                            if (Modifier.isNative(method.getModifiers())) bind(library, method);
                        }
                    } catch (ClassNotFoundException | LinkageError shrunk) {
                        // R8 has removed what the app does not use.
                    }
                });
    }

    private static void bind(long library, Method method) {
        String descriptor = Type.getMethodDescriptor(method);
        String name = "Java_" + escape(method.getDeclaringClass().getName()) + "_" + escape(method.getName());
        long code = Glibc.find(library, name);
        if (code == 0)
            code = Glibc.find(library, name + "__" + escape(descriptor.substring(1, descriptor.indexOf(')'))));
        if (code == 0) return;
        // memmove returns its first argument, which is the only way to learn the pointer that JNA passes.
        Object[] nothing = {JNIEnv.CURRENT, JNIEnv.CURRENT, 0L};
        Pointer environment = (Pointer) Glibc.function("memmove").invoke(Pointer.class, nothing, WITH_OBJECTS);
        long[] entry = {Glibc.copy(Glibc.terminated(method.getName())), Glibc.copy(Glibc.terminated(descriptor)), code};
        Function.getFunction(environment.getPointer(0).getPointer(REGISTER_NATIVES * Long.BYTES))
                .invoke(Integer.class, new Object[] {environment, method.getDeclaringClass(), entry, 1}, WITH_OBJECTS);
        Glibc.call("free", entry[0]);
        Glibc.call("free", entry[1]);
    }

    private static String escape(String name) {
        StringBuilder escaped = new StringBuilder();
        for (char character : name.toCharArray()) {
            int special = "_;[".indexOf(character);
            if (character == '.' || character == '/') escaped.append('_');
            else if (special >= 0) escaped.append('_').append(special + 1);
            else if (character < 128 && Character.isLetterOrDigit(character)) escaped.append(character);
            else escaped.append("_0%04x".formatted((int) character));
        }
        return escaped.toString();
    }

    private static String unescape(String name) {
        return ESCAPE.matcher(name).replaceAll(found -> {
            String code = found.group(1);
            if (code == null) return ".";
            return code.equals("1") ? "_" : Matcher.quoteReplacement(Character.toString(Integer.parseInt(code, 16)));
        });
    }
}
