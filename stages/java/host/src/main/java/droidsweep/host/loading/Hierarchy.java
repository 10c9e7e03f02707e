package droidsweep.host.loading;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/** Answers questions about the classes that an app sees, by internal name, without loading those of the app. */
final class Hierarchy {
    private record Outline(
            boolean isInterface,
            String superName,
            List<String> interfaces,
            Set<String> methods,
            Set<String> staticFields,
            boolean hasDefaults) {}

    /** Far more than any real class has; a damaged app may inherit in a circle. */
    private static final int DEPTH_LIMIT = 200;

    private static final String INITIALIZER = "<clinit>()V";

    private final Archive classes;
    private final Map<String, List<String>> initializedWith = new ConcurrentHashMap<>();
    private final Map<String, Outline> outlines = new ConcurrentHashMap<>();

    Hierarchy(Archive classes) {
        this.classes = classes;
    }

    /** Whether the name means a class of the app. R8's empty stand-ins for newer platform classes lose to those. */
    boolean isApp(String name) {
        if (outlines.containsKey(name)) return true;
        if (!classes.has(name + ".class")) return false;
        return Platform.visibility(name.replace('/', '.')) != Platform.Visibility.FIRST || platform(name) == null;
    }

    /** All that the dex defines, stand-ins too. */
    Stream<String> classNames() {
        return classes.names()
                .filter(name -> name.endsWith(".class"))
                .map(name -> name.substring(0, name.lastIndexOf('.')));
    }

    boolean exists(String name) {
        return isApp(name) || platform(name) != null;
    }

    boolean isInterface(String name) {
        return isApp(name)
                ? outline(name).isInterface
                : platform(name) != null && platform(name).isInterface();
    }

    boolean isPlatformSubtype(String name, String ancestor) {
        if (name.equals(ancestor)) return true;
        return platform(name) != null
                && platform(ancestor) != null
                && platform(ancestor).isAssignableFrom(platform(name));
    }

    boolean platformHas(String owner, String name, String descriptor) {
        return Arrays.stream(platform(owner).getMethods())
                .anyMatch(method -> method.getName().equals(name)
                        && Type.getMethodDescriptor(method).equals(descriptor));
    }

    /** Goes up from `owner` to the app class that declares a method, or else to the first platform class. */
    String declarer(String owner, String nameAndDescriptor) {
        String name = owner;
        for (int depth = 0; depth < DEPTH_LIMIT && isApp(name); depth++) {
            Outline outline = outline(name);
            if (outline.superName == null || outline.methods.contains(nameAndDescriptor)) break;
            name = outline.superName;
        }
        return name;
    }

    String platformAncestor(String name) {
        return declarer(name, "");
    }

    /** The app's class or interface that declares a static field, as JVMS 5.4.3.2 finds it; else null. */
    String declarerOfStatic(String owner, String nameAndDescriptor) {
        Set<String> seen = new HashSet<>();
        Deque<String> next = new ArrayDeque<>(List.of(owner));
        while (!next.isEmpty()) {
            String name = next.pop();
            if (!seen.add(name) || !isApp(name)) continue;
            Outline outline = outline(name);
            if (outline.staticFields.contains(nameAndDescriptor)) return name;
            if (outline.superName != null) next.push(outline.superName);
            outline.interfaces.forEach(next::push);
        }
        return null;
    }

    /** The class, or else its nearest ancestor, that is the app's and has work to do when initialised; else null. */
    String withInitializer(String start) {
        String name = start;
        for (int depth = 0; depth < DEPTH_LIMIT && name != null && isApp(name); depth++) {
            if (outline(name).methods.contains(INITIALIZER)
                    || !initializedWith(name).isEmpty()) return name;
            name = outline(name).superName;
        }
        return null;
    }

    /** The interfaces with an initialiser and default methods, which a class initialises first (JLS 12.4.2). */
    List<String> initializedWith(String name) {
        return initializedWith.computeIfAbsent(name, unused -> {
            List<String> found = new ArrayList<>();
            if (!outline(name).isInterface) collectInitialized(name, new HashSet<>(), found);
            return found;
        });
    }

    private void collectInitialized(String name, Set<String> seen, List<String> found) {
        for (String parent : outline(name).interfaces) {
            if (!seen.add(parent) || !isApp(parent)) continue;
            collectInitialized(parent, seen, found);
            if (outline(parent).hasDefaults && outline(parent).methods.contains(INITIALIZER)) found.add(parent);
        }
    }

    private static Class<?> platform(String name) {
        return Platform.find(name.replace('/', '.'));
    }

    private Outline outline(String name) {
        return outlines.computeIfAbsent(name, unused -> {
            ClassNode type = new ClassNode();
            new ClassReader(classes.read(name + ".class")).accept(type, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
            Set<String> methods = type.methods.stream()
                    .map(method -> method.name + method.desc)
                    .collect(Collectors.toSet());
            Set<String> staticFields = type.fields.stream()
                    .filter(field -> (field.access & Opcodes.ACC_STATIC) != 0)
                    .map(field -> field.name + field.desc)
                    .collect(Collectors.toSet());
            boolean isInterface = (type.access & Opcodes.ACC_INTERFACE) != 0;
            boolean hasDefaults = type.methods.stream()
                    .anyMatch(method -> (method.access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_STATIC)) == 0);
            return new Outline(isInterface, type.superName, type.interfaces, methods, staticFields, hasDefaults);
        });
    }
}
