package droidsweep.translator;

import static org.objectweb.asm.Opcodes.*;

import com.android.tools.smali.dexlib2.MethodHandleType;
import com.android.tools.smali.dexlib2.iface.reference.*;
import com.android.tools.smali.dexlib2.iface.value.*;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;

/** Dex constants as the objects that ASM takes. */
final class Constants {
    private Constants() {}

    static Object of(Reference reference) {
        if (reference instanceof StringReference string) return string.getString();
        if (reference instanceof TypeReference type) return Type.getType(type.getType());
        if (reference instanceof MethodProtoReference prototype) return Type.getMethodType(Names.descriptor(prototype));
        return handle((MethodHandleReference) reference);
    }

    /** Null for the null value, and for those that are no constants on the JVM: arrays, enums and annotations. */
    static Object of(EncodedValue value) {
        if (value instanceof BooleanEncodedValue v) return v.getValue();
        if (value instanceof ByteEncodedValue v) return v.getValue();
        if (value instanceof ShortEncodedValue v) return v.getValue();
        if (value instanceof CharEncodedValue v) return v.getValue();
        if (value instanceof IntEncodedValue v) return v.getValue();
        if (value instanceof LongEncodedValue v) return v.getValue();
        if (value instanceof FloatEncodedValue v) return v.getValue();
        if (value instanceof DoubleEncodedValue v) return v.getValue();
        if (value instanceof StringEncodedValue v) return v.getValue();
        if (value instanceof TypeEncodedValue v) return Type.getType(v.getValue());
        if (value instanceof MethodTypeEncodedValue v) return of(v.getValue());
        if (value instanceof MethodHandleEncodedValue v) return handle(v.getValue());
        return null;
    }

    static Handle handle(MethodHandleReference handle) {
        int tag =
                switch (handle.getMethodHandleType()) {
                    case MethodHandleType.STATIC_PUT -> H_PUTSTATIC;
                    case MethodHandleType.STATIC_GET -> H_GETSTATIC;
                    case MethodHandleType.INSTANCE_PUT -> H_PUTFIELD;
                    case MethodHandleType.INSTANCE_GET -> H_GETFIELD;
                    case MethodHandleType.INVOKE_STATIC -> H_INVOKESTATIC;
                    case MethodHandleType.INVOKE_INSTANCE -> H_INVOKEVIRTUAL;
                    case MethodHandleType.INVOKE_CONSTRUCTOR -> H_NEWINVOKESPECIAL;
                    case MethodHandleType.INVOKE_DIRECT -> H_INVOKESPECIAL;
                    default -> H_INVOKEINTERFACE;
                };
        if (handle.getMemberReference() instanceof FieldReference field) {
            return new Handle(tag, Names.internal(field.getDefiningClass()), field.getName(), field.getType(), false);
        }
        MethodReference method = (MethodReference) handle.getMemberReference();
        String owner = Names.internal(method.getDefiningClass());
        return new Handle(tag, owner, method.getName(), Names.descriptor(method), tag == H_INVOKEINTERFACE);
    }
}
