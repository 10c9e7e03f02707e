package droidsweep.translator;

import static org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Label;

/** Writes a run of steps as JVM code. */
final class Emitter {
    /** Where an exception enters, by the index of its handler. */
    final Map<Integer, Label> catches = new TreeMap<>();

    private final Flow flow;
    private final Body body;
    private final Code code;
    private final int[] lines;
    private final int from;
    private final int to;
    private int line = -1;
    /** Whether the last result was left on the stack, as the next step's first operand. */
    private boolean carried;

    Emitter(Flow flow, Code code, int[] lines, int from, int to) {
        this.flow = flow;
        this.body = flow.body;
        this.code = code;
        this.lines = lines;
        this.from = from;
        this.to = to;
        for (int index = from; index < to; index++) {
            if (flow.steps[index] == null) continue;
            for (Body.Handler handler : body.handlers[index])
                catches.computeIfAbsent(handler.index(), unused -> new Label());
        }
    }

    /** Gives a value to what only code that can never run reads before it is written; HotSpot cannot tell. */
    static void defineUnset(Flow flow, Code code) {
        BitSet unset = (BitSet) flow.liveBefore(0).clone();
        Arrays.stream(flow.body.argumentVariables()).forEach(unset::clear);
        unset.stream().forEach(variable -> {
            code.push(Kind.ofVariable(variable), 0);
            code.store(variable);
        });
    }

    void emit() {
        for (int index = from; index < to; index++) {
            Step step = flow.steps[index];
            if (step == null) continue;
            enter(index);
            if (step.operation != null) operate(index, step);
            else if (step.target != Step.NONE) copy(index, step);
        }
    }

    private void enter(int index) {
        Label caught = catches.get(index);
        if (caught != null) {
            // Ordinary flow may reach a handler that ignores its exception.
            boolean fallsIn = index == from
                    || flow.steps[index - 1] != null && body.opcode(index - 1).canContinue();
            if (fallsIn && !body.takesException(index)) code.visitJumpInsn(GOTO, code.label(index));
            code.visitLabel(caught);
            if (!body.takesException(index)) code.visitInsn(POP);
        }
        if (index == from || flow.joins.get(index) || code.labels.containsKey(index))
            code.visitLabel(code.label(index));
        // Only what can throw or call shows in a stack trace.
        if (body.canThrow(index) && lines[index] != line) {
            line = lines[index];
            code.visitLineNumber(line & 0xffff, mark());
        }
    }

    /** Handlers cover the operation alone, so that they see the locals just as the dex's analysis did. */
    private void operate(int index, Step step) {
        code.reserveStack(2 * step.operands.length);
        for (int i = carried ? 1 : 0; i < step.operands.length; i++) read(index, step.operands[i]);
        carried = false;
        Body.Handler[] handlers = body.handlers[index];
        Label start = handlers.length == 0 ? null : mark();
        step.operation.accept(code);
        Label end = handlers.length == 0 ? null : mark();
        for (Body.Handler handler : handlers) {
            code.visitTryCatchBlock(start, end, catches.get(handler.index()), handler.type());
        }
        if (step.pushes != null) keepResult(index, step);
    }

    private void keepResult(int index, Step step) {
        if (step.target == Step.NONE) {
            code.pop(step.pushes);
            return;
        }
        for (Kind kind : Kind.ALL) {
            // Another kind is read only after an operation that always throws, such as a load from a null array.
            if (kind == step.pushes || !flow.isLiveAfter(index, kind.variable(step.target))) continue;
            code.push(kind, 0);
            code.store(kind.variable(step.target));
        }
        int variable = step.pushes.variable(step.target);
        if (!flow.isLiveAfter(index, variable)) code.pop(step.pushes);
        else if (isConsumedNext(index, variable)) carried = true;
        else code.store(variable);
    }

    private boolean isConsumedNext(int index, int variable) {
        for (int next = index + 1; next < to && !flow.joins.get(next); next++) {
            Step step = flow.steps[next];
            if (step.operation != null) return flow.consumesFirst(next, variable);
            // Constants and moves leave the stack alone.
            if (step.target == Kind.registerOf(variable) || step.source == Kind.registerOf(variable)) return false;
        }
        return false;
    }

    private void copy(int index, Step step) {
        for (Kind kind : Kind.ALL) {
            if (!flow.isLiveAfter(index, kind.variable(step.target))) continue;
            if (step.source == Step.NONE) code.push(kind, step.result.literal());
            else read(index, kind.variable(step.source));
            code.store(kind.variable(step.target));
        }
    }

    private void read(int index, int variable) {
        Long literal = flow.literal(index, Kind.registerOf(variable));
        if (literal == null) code.load(variable);
        else code.push(Kind.ofVariable(variable), literal);
    }

    private Label mark() {
        Label label = new Label();
        code.visitLabel(label);
        return label;
    }
}
