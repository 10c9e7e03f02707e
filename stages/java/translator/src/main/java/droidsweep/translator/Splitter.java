package droidsweep.translator;

import static org.objectweb.asm.Opcodes.*;

import com.android.tools.smali.dexlib2.iface.ClassDef;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Cuts a method that is past the JVM's 64 KB into parts.
 *
 * <p>A part takes the index of the instruction at which to start and returns that at which to go on. The live variables
 * pass from part to part boxed in an array, whose last element holds the result or the exception being caught.
 */
final class Splitter {
    private static final int DONE = -1;
    private static final String PART = "([Ljava/lang/Object;I)I";
    private static final String[] BOXES = {"java/lang/Integer", "java/lang/Float", "java/lang/Long", "java/lang/Double"
    };

    private final ClassDef owner;
    private final Flow flow;
    private final Body body;
    private final int[] lines;
    /** The place in the array of the result or exception. */
    private final int extra;
    /** Variables, past the dex's own registers, for the array and for the index at which to go on. */
    private final int frame;

    private final int position;

    Splitter(ClassDef owner, Flow flow) {
        if (flow.body.usesMonitors()) throw new Untranslatable("it is larger than the JVM allows, and takes a lock");
        this.owner = owner;
        this.flow = flow;
        body = flow.body;
        lines = body.lines();
        extra = Kind.INT.variable(body.registers);
        frame = Kind.REFERENCE.variable(body.registers);
        position = Kind.INT.variable(body.registers);
    }

    /** Writes into `code` the loop that calls the parts, and returns the parts, of `length` instructions each. */
    List<MethodNode> split(Code code, int length, Supplier<String> names) {
        code.push(Kind.INT, extra + 1);
        code.visitTypeInsn(ANEWARRAY, "java/lang/Object");
        code.store(frame);
        leave(code, 0, flow.liveBefore(0));
        code.store(position);
        Label dispatch = new Label();
        Label done = new Label();
        code.visitLabel(dispatch);
        code.load(position);
        code.visitJumpInsn(IFLT, done);
        List<MethodNode> parts = new ArrayList<>();
        for (int from = 0; from < body.size; from += length) {
            int to = Math.min(body.size, from + length);
            MethodNode part = part(names.get(), from, to);
            parts.add(part);
            callIfBefore(code, to, part, dispatch);
        }
        code.visitLabel(done);
        Type result = Type.getType(body.method.getReturnType());
        if (result.getSort() != Type.VOID) take(code, extra, Kind.of(result.getDescriptor()));
        code.visitInsn(result.getOpcode(IRETURN));
        return parts;
    }

    private void callIfBefore(Code code, int end, MethodNode part, Label dispatch) {
        Label later = new Label();
        code.load(position);
        code.push(Kind.INT, end);
        code.visitJumpInsn(IF_ICMPGE, later);
        code.load(frame);
        code.load(position);
        code.visitMethodInsn(INVOKESTATIC, Names.internal(owner.getType()), part.name, PART, false);
        code.store(position);
        code.visitJumpInsn(GOTO, dispatch);
        code.visitLabel(later);
    }

    private MethodNode part(String name, int from, int to) {
        Code code = new Code(owner, new MethodNode(ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, name, PART, null, null));
        code.receive(new int[] {frame, position});
        Emitter emitter = new Emitter(flow, code, lines, from, to);
        Label entry = new Label();
        code.visitJumpInsn(GOTO, entry);
        int[] entries = entries(from, to);
        for (int index : entries) {
            if (body.takesException(index)) emitter.catches.computeIfAbsent(index, unused -> new Label());
        }
        emitter.emit();
        redirectReturns(code);
        if (flow.steps[to - 1] != null && body.opcode(to - 1).canContinue()) code.visitJumpInsn(GOTO, code.label(to));
        BitSet used = variablesOf(from, to);
        addExits(code, emitter, from, to, used);
        code.visitLabel(entry);
        addEntries(code, emitter, entries, used);
        return code.method;
    }

    /** What a part may read or write. The other variables stay in the array, as there can be thousands. */
    private BitSet variablesOf(int from, int to) {
        BitSet used = new BitSet();
        for (Step step : Arrays.copyOfRange(flow.steps, from, to)) {
            if (step == null) continue;
            Arrays.stream(step.operands).forEach(used::set);
            for (int register : new int[] {step.source, step.target}) {
                if (register != Step.NONE) used.set(Kind.INT.variable(register), Kind.INT.variable(register + 1));
            }
        }
        return used;
    }

    /** The instructions of a part that are reached from outside it. */
    private int[] entries(int from, int to) {
        BitSet reached = new BitSet();
        reached.set(0);
        for (int index = 0; index < body.size; index++) {
            if (flow.steps[index] == null || index >= from && index < to) continue;
            if (body.opcode(index).canContinue()) reached.set(index + 1);
            for (int target : body.jumps[index]) reached.set(target);
            for (Body.Handler handler : body.handlers[index]) reached.set(handler.index());
        }
        return reached.stream().filter(index -> index >= from && index < to).toArray();
    }

    private void addEntries(Code code, Emitter emitter, int[] entries, BitSet used) {
        Label[] cases = Arrays.stream(entries).mapToObj(index -> new Label()).toArray(Label[]::new);
        Label never = new Label();
        code.load(position);
        code.visitLookupSwitchInsn(never, entries, cases);
        for (int i = 0; i < entries.length; i++) {
            int index = entries[i];
            code.visitLabel(cases[i]);
            flow.liveBefore(index).stream().filter(used::get).forEach(variable -> {
                take(code, variable, Kind.ofVariable(variable));
                code.store(variable);
            });
            if (body.takesException(index)) take(code, extra, Kind.REFERENCE);
            code.visitJumpInsn(GOTO, body.takesException(index) ? emitter.catches.get(index) : code.label(index));
        }
        code.visitLabel(never);
        code.visitInsn(ACONST_NULL);
        code.visitInsn(ATHROW);
    }

    private void addExits(Code code, Emitter emitter, int from, int to, BitSet used) {
        emitter.catches.forEach((index, caught) -> {
            if (index >= from && index < to) return;
            code.visitLabel(caught);
            put(code, extra, Kind.REFERENCE);
            code.visitJumpInsn(GOTO, code.label(index));
        });
        code.labels.forEach((index, label) -> {
            if (index >= from && index < to) return;
            code.visitLabel(label);
            leave(code, index, used);
            code.visitInsn(IRETURN);
        });
    }

    private void redirectReturns(Code code) {
        InsnList instructions = code.method.instructions;
        for (AbstractInsnNode instruction : instructions.toArray()) {
            if (instruction.getOpcode() < IRETURN || instruction.getOpcode() > RETURN) continue;
            Code exit = new Code(owner, new MethodNode(ACC_STATIC, "", PART, null, null));
            exit.receive(new int[] {frame, position});
            if (instruction.getOpcode() != RETURN) put(exit, extra, Kind.of(body.method.getReturnType()));
            exit.push(Kind.INT, DONE);
            instructions.insertBefore(instruction, exit.method.instructions);
            instructions.set(instruction, new InsnNode(IRETURN));
        }
    }

    /** Saves what is live at an instruction, and pushes its index. */
    private void leave(Code code, int index, BitSet used) {
        flow.liveBefore(index).stream().filter(used::get).forEach(variable -> {
            code.load(variable);
            put(code, variable, Kind.ofVariable(variable));
        });
        code.push(Kind.INT, index);
    }

    private void put(Code code, int place, Kind kind) {
        if (kind != Kind.REFERENCE) {
            String box = BOXES[kind.ordinal()];
            code.visitMethodInsn(
                    INVOKESTATIC, box, "valueOf", "(" + kind.type.getDescriptor() + ")L" + box + ";", false);
        }
        code.load(frame);
        code.visitInsn(SWAP);
        code.push(Kind.INT, place);
        code.visitInsn(SWAP);
        code.visitInsn(AASTORE);
    }

    private void take(Code code, int place, Kind kind) {
        code.load(frame);
        code.push(Kind.INT, place);
        code.visitInsn(AALOAD);
        if (kind == Kind.REFERENCE) return;
        String box = BOXES[kind.ordinal()];
        code.visitTypeInsn(CHECKCAST, box);
        code.visitMethodInsn(INVOKEVIRTUAL, box, kind.type.getClassName() + "Value", "()" + kind.type, false);
    }
}
