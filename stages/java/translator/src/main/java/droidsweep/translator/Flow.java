package droidsweep.translator;

import com.android.tools.smali.dexlib2.Opcode;
import com.android.tools.smali.dexlib2.iface.instruction.OneRegisterInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.formats.Instruction22c;
import com.android.tools.smali.dexlib2.iface.reference.TypeReference;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Finds the kinds that dex leaves out.
 *
 * <p>A forward pass finds what each register can be read as, which settles the instructions that take several kinds,
 * and which code is dead. A backward pass finds the variables that are read later, which settles constants and moves.
 */
final class Flow {
    final Body body;
    /** Null for dead code. */
    final Step[] steps;
    /** The instructions that are reached other than from the one before. */
    final BitSet joins = new BitSet();

    private final Value[][] before;
    private final BitSet[] liveBefore;
    private final BitSet pending = new BitSet();

    Flow(Body body) {
        this.body = body;
        steps = new Step[body.size];
        before = new Value[body.size][];
        liveBefore = new BitSet[body.size];
        Arrays.setAll(liveBefore, index -> new BitSet());
        forward();
        backward();
    }

    /** The constant that a register holds before an instruction, or null. Constants are pushed where they are used. */
    Long literal(int index, int register) {
        return before[index][register].literal();
    }

    BitSet liveBefore(int index) {
        return liveBefore[index];
    }

    /** Whether a variable may be read after an instruction that writes a register; none of those jumps. */
    boolean isLiveAfter(int index, int variable) {
        return liveBefore[index + 1].get(variable);
    }

    /** Whether an instruction reads a variable once, as its first operand, and nothing reads that value again. */
    boolean consumesFirst(int index, int variable) {
        int[] operands = steps[index].operands;
        if (operands.length == 0 || operands[0] != variable) return false;
        for (int i = 1; i < operands.length; i++) {
            if (operands[i] == variable) return false;
        }
        return literal(index, Kind.registerOf(variable)) == null
                && !surviving(index).get(variable);
    }

    private void forward() {
        Value[] entry = new Value[body.registers];
        Arrays.fill(entry, Value.UNDEFINED);
        int[] arguments = body.argumentVariables();
        for (int i = 0; i < arguments.length; i++)
            entry[Kind.registerOf(arguments[i])] = Value.of(body.arguments.get(i));
        reach(0, entry);
        for (int index; (index = pending.nextSetBit(0)) >= 0; ) {
            pending.clear(index);
            visit(index);
        }
    }

    private void visit(int index) {
        Value[] state = before[index];
        Step step = steps[index] = Decoder.decode(body, index, state);
        for (Body.Handler handler : body.handlers[index]) {
            joins.set(handler.index());
            reach(handler.index(), state);
        }
        if (step.target != Step.NONE) state = with(state, step.target, step.result);
        for (int target : body.jumps[index]) {
            joins.set(target);
            reach(target, body.opcode(index) == Opcode.IF_NEZ ? narrowed(index, state) : state);
        }
        if (body.opcode(index).canContinue()) {
            reach(index + 1, body.opcode(index) == Opcode.IF_EQZ ? narrowed(index, state) : state);
        }
    }

    /** ART takes a passed instance-of test for a cast, so an array's type may be known from that alone. */
    private Value[] narrowed(int branch, Value[] state) {
        if (branch == 0 || body.opcode(branch - 1) != Opcode.INSTANCE_OF) return state;
        Instruction22c test = (Instruction22c) body.at(branch - 1);
        int outcome = ((OneRegisterInstruction) body.at(branch)).getRegisterA();
        if (test.getRegisterA() != outcome || test.getRegisterB() == outcome) return state;
        Value tested = Value.of(((TypeReference) test.getReference()).getType());
        boolean news = tested.array() != null && state[test.getRegisterB()].array() == null;
        return news ? with(state, test.getRegisterB(), tested) : state;
    }

    /** States are shared between instructions, and so never changed in place. */
    private void reach(int index, Value[] state) {
        if (index >= body.size) throw new Untranslatable("its code runs past its end");
        Value[] known = before[index];
        Value[] merged = known == null ? state : known;
        for (int register = 0; known != null && register < known.length; register++) {
            Value value = known[register].merge(state[register]);
            if (value == known[register]) continue;
            if (merged == known) merged = known.clone();
            merged[register] = value;
        }
        if (merged == known) return;
        before[index] = merged;
        pending.set(index);
    }

    private static Value[] with(Value[] state, int register, Value value) {
        if (state[register] == value) return state;
        Value[] changed = state.clone();
        changed[register] = value;
        return changed;
    }

    private void backward() {
        for (boolean again = true; again; ) {
            again = false;
            for (int index = body.size - 1; index >= 0; index--) {
                if (steps[index] == null) continue;
                BitSet live = needs(index);
                again |= joins.get(index) && !live.equals(liveBefore[index]);
                liveBefore[index] = live;
            }
        }
    }

    private BitSet needs(int index) {
        Step step = steps[index];
        BitSet live = surviving(index);
        for (int variable : step.operands) {
            if (literal(index, Kind.registerOf(variable)) == null) live.set(variable);
        }
        if (step.source != Step.NONE && literal(index, step.source) == null) {
            for (Kind kind : Kind.ALL) {
                if (isLiveAfter(index, kind.variable(step.target))) live.set(kind.variable(step.source));
            }
        }
        return live;
    }

    /** The variables whose values from before an instruction are read after it. */
    private BitSet surviving(int index) {
        BitSet live = new BitSet();
        if (body.opcode(index).canContinue()) live.or(liveBefore[index + 1]);
        for (int target : body.jumps[index]) live.or(liveBefore[target]);
        int written = steps[index].target;
        if (written != Step.NONE) live.clear(Kind.INT.variable(written), Kind.INT.variable(written + 1));
        for (Body.Handler handler : body.handlers[index]) live.or(liveBefore[handler.index()]);
        return live;
    }
}
