package droidsweep.translator;

import static org.objectweb.asm.Opcodes.*;

import com.android.tools.smali.dexlib2.iface.instruction.DualReferenceInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.FiveRegisterInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.Instruction;
import com.android.tools.smali.dexlib2.iface.instruction.OneRegisterInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.ReferenceInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.RegisterRangeInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.VariableRegisterInstruction;
import com.android.tools.smali.dexlib2.iface.reference.CallSiteReference;
import com.android.tools.smali.dexlib2.iface.reference.MethodProtoReference;
import com.android.tools.smali.dexlib2.iface.reference.MethodReference;
import com.android.tools.smali.dexlib2.iface.reference.Reference;
import com.android.tools.smali.dexlib2.iface.reference.TypeReference;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.Type;

/**
 * The instructions that take a list of registers.
 *
 * <p>Dex does not say whether the owner of a static or super call is an interface. That can depend on the API level, so
 * the host's linker fills it in when it loads the class.
 */
final class Calls {
    private Calls() {}

    static Step invoke(Body body, int index, int opcode) {
        MethodReference method = (MethodReference) reference(body, index);
        List<String> parameters =
                method.getParameterTypes().stream().map(CharSequence::toString).toList();
        String result = method.getReturnType();
        return call(body, index, opcode != INVOKESTATIC, parameters, result)
                .does(code -> code.visitMethodInsn(
                        opcode,
                        Names.internal(method.getDefiningClass()),
                        method.getName(),
                        Names.descriptor(parameters, result),
                        opcode == INVOKEINTERFACE));
    }

    /** Dex may name the caller's own class here, which on the JVM would make the method call itself. */
    static Step invokeSuper(Body body, int index) {
        MethodReference method = (MethodReference) reference(body, index);
        Step step = invoke(body, index, INVOKESPECIAL);
        if (!method.getDefiningClass().equals(body.method.getDefiningClass())) return step;
        return step.does(code -> code.visitMethodInsn(
                INVOKESPECIAL, code.superTarget(), method.getName(), Names.descriptor(method), false));
    }

    static Step invokePolymorphic(Body body, int index) {
        MethodReference method = (MethodReference) reference(body, index);
        MethodProtoReference type = (MethodProtoReference) ((DualReferenceInstruction) body.at(index)).getReference2();
        return call(body, index, true, type.getParameterTypes(), type.getReturnType())
                .does(code -> code.visitMethodInsn(
                        INVOKEVIRTUAL,
                        Names.internal(method.getDefiningClass()),
                        method.getName(),
                        Names.descriptor(type),
                        false));
    }

    static Step invokeCustom(Body body, int index) {
        CallSiteReference site = (CallSiteReference) reference(body, index);
        MethodProtoReference type = site.getMethodProto();
        Object[] arguments =
                site.getExtraArguments().stream().map(Constants::of).toArray();
        Step step = call(body, index, false, type.getParameterTypes(), type.getReturnType());
        return step.does(code -> code.visitInvokeDynamicInsn(
                site.getMethodName(), Names.descriptor(type), Constants.handle(site.getMethodHandle()), arguments));
    }

    static Step filledArray(Body body, int index) {
        String type = ((TypeReference) reference(body, index)).getType();
        String element = type.substring(1);
        int length = ((VariableRegisterInstruction) body.at(index)).getRegisterCount();
        return call(body, index, false, Collections.nCopies(length, element), type)
                .does(code -> {
                    code.push(Kind.INT, length);
                    code.newArray(type);
                    for (int i = length - 1; i >= 0; i--) {
                        code.visitInsn(DUP_X1); // array, element, array
                        code.visitInsn(SWAP);
                        code.push(Kind.INT, i);
                        code.visitInsn(SWAP); // array, array, i, element
                        code.visitInsn(Type.getType(element).getOpcode(IASTORE));
                    }
                });
    }

    private static Step call(
            Body body, int index, boolean receiver, List<? extends CharSequence> types, String result) {
        Instruction instruction = body.at(index);
        int[] operands = new int[types.size() + (receiver ? 1 : 0)];
        int operand = 0;
        int position = 0;
        if (receiver) operands[operand++] = Kind.REFERENCE.variable(register(instruction, position++));
        for (CharSequence type : types) {
            Kind kind = Kind.of(type);
            operands[operand++] = kind.variable(register(instruction, position));
            position += kind.size();
        }
        Step step = new Step().reads(operands);
        return result.equals("V") ? step : step.writes(resultRegister(body, index + 1), result);
    }

    private static int resultRegister(Body body, int next) {
        return switch (body.opcode(next)) {
            case MOVE_RESULT, MOVE_RESULT_WIDE, MOVE_RESULT_OBJECT ->
                ((OneRegisterInstruction) body.at(next)).getRegisterA();
            default -> Step.NONE;
        };
    }

    private static int register(Instruction instruction, int position) {
        if (instruction instanceof RegisterRangeInstruction range) return range.getStartRegister() + position;
        FiveRegisterInstruction five = (FiveRegisterInstruction) instruction;
        return switch (position) {
            case 0 -> five.getRegisterC();
            case 1 -> five.getRegisterD();
            case 2 -> five.getRegisterE();
            case 3 -> five.getRegisterF();
            default -> five.getRegisterG();
        };
    }

    private static Reference reference(Body body, int index) {
        return ((ReferenceInstruction) body.at(index)).getReference();
    }
}
