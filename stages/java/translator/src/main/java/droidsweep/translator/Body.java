package droidsweep.translator;

import com.android.tools.smali.dexlib2.Opcode;
import com.android.tools.smali.dexlib2.iface.ExceptionHandler;
import com.android.tools.smali.dexlib2.iface.Method;
import com.android.tools.smali.dexlib2.iface.MethodImplementation;
import com.android.tools.smali.dexlib2.iface.TryBlock;
import com.android.tools.smali.dexlib2.iface.debug.DebugItem;
import com.android.tools.smali.dexlib2.iface.debug.LineNumber;
import com.android.tools.smali.dexlib2.iface.instruction.Instruction;
import com.android.tools.smali.dexlib2.iface.instruction.OffsetInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.SwitchElement;
import com.android.tools.smali.dexlib2.iface.instruction.SwitchPayload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** A dex method's instructions by index, with their jumps, handlers and lines. */
final class Body {
    /** Catches the class with this internal name, or everything if it is null. */
    record Handler(String type, int index) {}

    private static final int[] NO_JUMPS = {};
    private static final Handler[] NO_HANDLERS = {};

    final Method method;
    final int registers;
    final int size;
    /** The descriptors of the arguments, the receiver among them. They arrive in the last registers. */
    final List<String> arguments = new ArrayList<>();
    /** The targets of each instruction; for a switch, in the order of its cases. */
    final int[][] jumps;
    /** Empty for an instruction that cannot throw, even inside a try block: dex reuses registers there. */
    final Handler[][] handlers;

    private final List<Instruction> instructions = new ArrayList<>();
    private final int[] addresses;

    Body(Method method, MethodImplementation implementation) {
        this.method = method;
        registers = implementation.getRegisterCount();
        implementation.getInstructions().forEach(instructions::add);
        size = instructions.size();
        addresses = new int[size + 1];
        for (int i = 0; i < size; i++) addresses[i + 1] = addresses[i] + at(i).getCodeUnits();
        if ((method.getAccessFlags() & Opcodes.ACC_STATIC) == 0) arguments.add(method.getDefiningClass());
        method.getParameterTypes().forEach(type -> arguments.add(type.toString()));
        jumps = new int[size][];
        Arrays.setAll(jumps, this::findJumps);
        handlers = new Handler[size][];
        Arrays.fill(handlers, NO_HANDLERS);
        implementation.getTryBlocks().forEach(this::addHandlers);
    }

    Instruction at(int index) {
        return instructions.get(index);
    }

    Opcode opcode(int index) {
        return at(index).getOpcode();
    }

    boolean canThrow(int index) {
        return opcode(index).canThrow() || opcode(index) == Opcode.FILL_ARRAY_DATA;
    }

    boolean takesException(int index) {
        return opcode(index) == Opcode.MOVE_EXCEPTION;
    }

    boolean usesMonitors() {
        return instructions.stream().anyMatch(instruction -> instruction.getOpcode() == Opcode.MONITOR_ENTER);
    }

    /** The table of a switch, or the data of a fill-array-data. */
    Instruction payload(int index) {
        return at(indexAt(addresses[index] + ((OffsetInstruction) at(index)).getCodeOffset()));
    }

    /** The variables in which the arguments arrive. */
    int[] argumentVariables() {
        int[] variables = new int[arguments.size()];
        int register = registers;
        for (int i = variables.length - 1; i >= 0; i--) {
            Kind kind = Kind.of(arguments.get(i));
            register -= kind.size();
            variables[i] = kind.variable(register);
        }
        return variables;
    }

    /** Each instruction's source line. With no line table ART reports the address, which R8's retrace expects. */
    int[] lines() {
        int[] lines = Arrays.copyOf(addresses, size);
        int from = 0;
        int line = -1;
        for (DebugItem item : method.getImplementation().getDebugItems()) {
            if (!(item instanceof LineNumber next)) continue;
            for (; from < size && addresses[from] < item.getCodeAddress(); from++) {
                if (line >= 0) lines[from] = line;
            }
            line = next.getLineNumber();
        }
        if (line >= 0) Arrays.fill(lines, from, size, line);
        return lines;
    }

    private int[] findJumps(int index) {
        if (!(at(index) instanceof OffsetInstruction jump) || opcode(index) == Opcode.FILL_ARRAY_DATA) return NO_JUMPS;
        if (opcode(index) != Opcode.PACKED_SWITCH && opcode(index) != Opcode.SPARSE_SWITCH) {
            return new int[] {indexAt(addresses[index] + jump.getCodeOffset())};
        }
        List<? extends SwitchElement> cases = ((SwitchPayload) payload(index)).getSwitchElements();
        return cases.stream()
                .mapToInt(element -> indexAt(addresses[index] + element.getOffset()))
                .toArray();
    }

    private void addHandlers(TryBlock<? extends ExceptionHandler> block) {
        List<Handler> found = new ArrayList<>();
        for (ExceptionHandler handler : block.getExceptionHandlers()) {
            String type = handler.getExceptionType();
            found.add(
                    new Handler(type == null ? null : Names.internal(type), indexAt(handler.getHandlerCodeAddress())));
        }
        Handler[] shared = found.toArray(NO_HANDLERS);
        int end = block.getStartCodeAddress() + block.getCodeUnitCount();
        for (int i = indexAt(block.getStartCodeAddress()); i < size && addresses[i] < end; i++) {
            if (canThrow(i)) handlers[i] = shared;
        }
    }

    private int indexAt(int address) {
        int index = Arrays.binarySearch(addresses, 0, size, address);
        if (index < 0) throw new Untranslatable("no instruction starts at address " + address);
        return index;
    }
}
