package droidsweep.host.time;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.DUP_X2;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.POP;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** A Java agent that routes the JDK's clocks, timed waits, thread starts and reflection on fields through {@link JdkHooks}. */
public final class JdkRewriter implements ClassFileTransformer {
    private static final String HOOKS = "droidsweep/host/time/JdkHooks";
    private static final String THREAD = "java/lang/Thread";
    private static final String FIELD = "java/lang/reflect/Field";
    private static final String CONCURRENT = "java/util/concurrent/";
    private static final Set<String> THREAD_EVENTS = Set.of("start", "run", "exit");
    private static final Set<String> CLASSES = Set.of(
            THREAD,
            FIELD,
            "java/text/SimpleDateFormat",
            "java/time/Clock$SystemClock",
            "java/time/Clock$SystemInstantSource",
            "java/time/Instant",
            "java/util/Date",
            "java/util/GregorianCalendar",
            "java/util/Timer",
            "java/util/TimerThread",
            "java/lang/ref/ReferenceQueue",
            "sun/util/locale/provider/CalendarProviderImpl",
            CONCURRENT + "AbstractExecutorService",
            CONCURRENT + "CompletableFuture",
            CONCURRENT + "CompletableFuture$Signaller",
            CONCURRENT + "DelayScheduler",
            CONCURRENT + "Exchanger",
            CONCURRENT + "ForkJoinPool",
            CONCURRENT + "ForkJoinTask",
            CONCURRENT + "FutureTask",
            CONCURRENT + "LinkedTransferQueue",
            CONCURRENT + "LinkedTransferQueue$DualNode",
            CONCURRENT + "Phaser$QNode",
            CONCURRENT + "ScheduledThreadPoolExecutor",
            CONCURRENT + "ScheduledThreadPoolExecutor$ScheduledFutureTask",
            CONCURRENT + "SynchronousQueue$TransferQueue",
            CONCURRENT + "SynchronousQueue$TransferStack",
            CONCURRENT + "TimeUnit",
            CONCURRENT + "locks/AbstractQueuedLongSynchronizer",
            CONCURRENT + "locks/AbstractQueuedLongSynchronizer$ConditionObject",
            CONCURRENT + "locks/AbstractQueuedSynchronizer",
            CONCURRENT + "locks/AbstractQueuedSynchronizer$ConditionObject",
            CONCURRENT + "locks/LockSupport",
            CONCURRENT + "locks/StampedLock");

    public static void premain(String options, Instrumentation jvm)
            throws IOException, ReflectiveOperationException, UnmodifiableClassException {
        defineHooksInBootLoader();
        List<Class<?>> classes = new ArrayList<>();
        for (String name : CLASSES) {
            try {
                classes.add(Class.forName(name.replace('/', '.'), false, null));
            } catch (ClassNotFoundException onlyInOtherJdks) {
                // The list covers every JDK that is supported.
            }
        }
        // A transformer that stayed would be shown each of the thousands of classes that load later.
        JdkRewriter rewriter = new JdkRewriter();
        jvm.addTransformer(rewriter, true);
        jvm.retransformClasses(classes.toArray(Class<?>[]::new));
        jvm.removeTransformer(rewriter);
    }

    /** Appending to the boot class path would do the same, but turns class data sharing off. */
    private static void defineHooksInBootLoader() throws IOException, ReflectiveOperationException {
        try (InputStream file = ClassLoader.getSystemResourceAsStream(HOOKS + ".class")) {
            Object access = Class.forName("jdk.internal.access.SharedSecrets")
                    .getMethod("getJavaLangAccess")
                    .invoke(null);
            Method define = Class.forName("jdk.internal.access.JavaLangAccess")
                    .getMethod(
                            "defineClass",
                            ClassLoader.class,
                            String.class,
                            byte[].class,
                            ProtectionDomain.class,
                            String.class);
            define.invoke(access, null, HOOKS.replace('/', '.'), file.readAllBytes(), null, null);
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (old == null) return null;
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(bytes)
                .accept(
                        new ClassVisitor(ASM9, writer) {
                            @Override
                            public MethodVisitor visitMethod(
                                    int access, String method, String type, String signature, String[] thrown) {
                                MethodVisitor next = super.visitMethod(access, method, type, signature, thrown);
                                return new Calls(next, name, firstHook(name, method, type));
                            }
                        },
                        0);
        return writer.toByteArray();
    }

    /** The hook with which a method begins, and which takes its receiver; or null. */
    private static String firstHook(String owner, String method, String type) {
        if (owner.equals(FIELD))
            return method.matches("[gs]et(Boolean|Byte|Char|Short|Int|Long|Float|Double)?") ? "access" : null;
        boolean isEvent = owner.equals(THREAD) && THREAD_EVENTS.contains(method);
        return isEvent && (type.equals("()V") || method.equals("start")) ? method : null;
    }

    private static final class Calls extends MethodVisitor {
        private final String receiver;
        private final String firstHook;

        Calls(MethodVisitor next, String receiver, String firstHook) {
            super(ASM9, next);
            this.receiver = receiver;
            this.firstHook = firstHook;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            if (firstHook == null) return;
            super.visitVarInsn(ALOAD, 0);
            hook(firstHook, "(L" + receiver + ";)V");
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
            if (name.equals("wait")) {
                if (type.equals("()V")) super.visitLdcInsn(0L);
                hook(name, type.equals("(JI)V") ? "(Ljava/lang/Object;JI)V" : "(Ljava/lang/Object;J)V");
                return;
            }
            switch (owner + "." + name + type) {
                case "java/lang/System.currentTimeMillis()J",
                        "java/lang/System.nanoTime()J",
                        "java/lang/Thread.sleep(JI)V",
                        "java/time/Clock.currentInstant()Ljava/time/Instant;" -> {
                    hook(name, type);
                    return;
                }
                case "jdk/internal/misc/Unsafe.park(ZJ)V" -> {
                    hook(name, "(ZJ)J");
                    super.visitInsn(ICONST_0); // Slips "not absolute" under the time that the hook returned.
                    super.visitInsn(DUP_X2);
                    super.visitInsn(POP);
                }
                case "jdk/internal/misc/Unsafe.unpark(Ljava/lang/Object;)V" ->
                    hook(name, "(Ljava/lang/Object;)Ljava/lang/Object;");
                default -> {}
            }
            super.visitMethodInsn(opcode, owner, name, type, isInterface);
        }

        @Override
        public void visitMaxs(int stack, int locals) {
            super.visitMaxs(stack + 2, locals);
        }

        private void hook(String name, String type) {
            super.visitMethodInsn(INVOKESTATIC, HOOKS, name, type, false);
        }
    }
}
