package droidsweep.host.web;

import droidsweep.host.runtime.Reflect;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Loads HtmlUnit, with the virtual clock and the seeded random numbers in place of the JDK's. It needs a loader of its
 * own, since the class path has the much older Apache libraries of a phone.
 */
final class EngineLoader extends URLClassLoader {
    private static final String GLUE = "droidsweep.host.web.engine.";
    private static final Pattern OWN = Pattern.compile("org\\.(htmlunit|apache\\.(http|commons))\\..*");
    private static final Map<String, String> REROUTED = Map.of(
            "java/lang/System.currentTimeMillis", "droidsweep/host/threads/AppClock",
            "java/lang/System.nanoTime", "droidsweep/host/threads/AppClock",
            "java/lang/Math.random", "droidsweep/host/art/Randomness",
            "java/util/UUID.randomUUID", "droidsweep/host/art/Randomness");

    private static final EngineLoader INSTANCE = new EngineLoader();

    private EngineLoader() {
        super(new URL[0], EngineLoader.class.getClassLoader());
        for (String jar : System.getProperty("droidsweep.web").split(File.pathSeparator)) {
            try {
                addURL(new File(jar).toURI().toURL());
            } catch (MalformedURLException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
    }

    static Page newPage(Page.Owner owner) {
        try {
            return Reflect.make(INSTANCE.loadClass(GLUE + "HtmlUnitPage"), owner);
        } catch (ClassNotFoundException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        boolean isGlue = name.startsWith(GLUE);
        if (!isGlue && !OWN.matcher(name).matches()) return super.loadClass(name, resolve);
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) return loaded;
        String file = name.replace('.', '/') + ".class";
        URL found = isGlue ? getResource(file) : findResource(file);
        if (found == null) throw new ClassNotFoundException(name);
        try (InputStream in = found.openStream()) {
            byte[] bytes = rerouted(in.readAllBytes());
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }

    private static byte[] rerouted(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        if (REROUTED.keySet().stream().noneMatch(call -> text.contains(call.substring(call.indexOf('.') + 1)))) {
            return bytes;
        }
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(bytes).accept(new Rerouter(writer), 0);
        return writer.toByteArray();
    }

    private static final class Rerouter extends ClassVisitor {
        Rerouter(ClassVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
            return new MethodVisitor(api, super.visitMethod(access, name, type, signature, thrown)) {
                @Override
                public void visitMethodInsn(int opcode, String owner, String called, String descriptor, boolean itf) {
                    super.visitMethodInsn(
                            opcode, REROUTED.getOrDefault(owner + "." + called, owner), called, descriptor, itf);
                }
            };
        }
    }
}
