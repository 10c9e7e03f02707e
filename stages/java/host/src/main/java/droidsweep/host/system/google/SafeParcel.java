package droidsweep.host.system.google;

import android.os.IBinder;
import android.os.Parcel;
import android.os.Parcelable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An object as Play services parcels it: numbered fields, each after a header with its number and its size. */
record SafeParcel(Map<Integer, Object> fields) {
    private static final int OBJECT = 20_293;
    private static final int SIZE_FOLLOWS = 0xffff0000;
    static final int NOT_NULL = 1;

    /** The fields of an argument, each as a parcel of its own; none if the argument is null. */
    static Map<Integer, Parcel> read(Parcel arguments) {
        return arguments.readInt() == 0 ? Map.of() : readField(arguments);
    }

    /** The same for an object that is a field of another. */
    static Map<Integer, Parcel> readField(Parcel parcel) {
        Map<Integer, Parcel> fields = new HashMap<>();
        int size = sizeOf(parcel.readInt(), parcel);
        for (int end = parcel.dataPosition() + size; parcel.dataPosition() < end; ) {
            int header = parcel.readInt();
            fields.put(header & 0xffff, slice(parcel, sizeOf(header, parcel)));
        }
        return fields;
    }

    /** Takes the next bytes as they are. */
    static Parcel slice(Parcel parcel, int size) {
        Parcel part = Parcel.obtain();
        part.appendFrom(parcel, parcel.dataPosition(), size);
        part.setDataPosition(0);
        parcel.setDataPosition(parcel.dataPosition() + size);
        return part;
    }

    /** Writes an argument or a result. An array stands for its values in a row, and a parcel for its bytes. */
    static void write(Parcel out, Object value) {
        if (value instanceof Integer number) out.writeInt(number);
        else if (value instanceof Boolean yes) out.writeInt(yes ? 1 : 0);
        else if (value instanceof Float number) out.writeFloat(number);
        else if (value instanceof Double number) out.writeDouble(number);
        else if (value instanceof String text) out.writeString(text);
        else if (value instanceof IBinder binder) out.writeStrongBinder(binder);
        else if (value instanceof Parcel bytes) out.appendFrom(bytes, 0, bytes.dataSize());
        else if (value instanceof Object[] row) for (Object one : row) write(out, one);
        else if (value instanceof List<?> list) write(out, new Object[] {list.size(), list.toArray()});
        else {
            out.writeInt(value == null ? 0 : NOT_NULL);
            if (value instanceof SafeParcel object) writeField(out, OBJECT, object);
            else if (value != null) ((Parcelable) value).writeToParcel(out, 0);
        }
    }

    private static void writeField(Parcel out, int number, Object value) {
        out.writeInt(SIZE_FOLLOWS | number);
        out.writeInt(0);
        int start = out.dataPosition();
        if (!(value instanceof SafeParcel object)) write(out, value);
        else if (number != OBJECT) writeField(out, OBJECT, object);
        else new TreeMap<>(object.fields).forEach((field, content) -> writeField(out, field, content));
        int end = out.dataPosition();
        out.setDataPosition(start - Integer.BYTES);
        out.writeInt(end - start);
        out.setDataPosition(end);
    }

    private static int sizeOf(int header, Parcel parcel) {
        return (header & SIZE_FOLLOWS) == SIZE_FOLLOWS ? parcel.readInt() : header >>> 16;
    }
}
