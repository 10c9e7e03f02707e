package droidsweep.host.loading;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Dex's fill-array-data, which translated code calls. */
public final class ArrayData {
    private ArrayData() {}

    /** `data` holds the elements in little-endian order, a byte to a character. */
    public static void fill(Object array, String data) {
        ByteBuffer bytes =
                ByteBuffer.wrap(data.getBytes(StandardCharsets.ISO_8859_1)).order(ByteOrder.LITTLE_ENDIAN);
        if (array instanceof int[] a) bytes.asIntBuffer().get(a, 0, count(a, data, Integer.BYTES));
        else if (array instanceof byte[] a) bytes.get(a, 0, count(a, data, 1));
        else if (array instanceof char[] a) bytes.asCharBuffer().get(a, 0, count(a, data, Character.BYTES));
        else if (array instanceof short[] a) bytes.asShortBuffer().get(a, 0, count(a, data, Short.BYTES));
        else if (array instanceof long[] a) bytes.asLongBuffer().get(a, 0, count(a, data, Long.BYTES));
        else if (array instanceof float[] a) bytes.asFloatBuffer().get(a, 0, count(a, data, Float.BYTES));
        else if (array instanceof double[] a) bytes.asDoubleBuffer().get(a, 0, count(a, data, Double.BYTES));
        else for (int i = count(array, data, 1) - 1; i >= 0; i--) ((boolean[]) array)[i] = bytes.get(i) != 0;
    }

    private static int count(Object array, String data, int width) {
        int count = data.length() / width;
        int length = Array.getLength(array);
        if (count <= length) return count;
        throw new ArrayIndexOutOfBoundsException("failed FILL_ARRAY_DATA; length=" + length + ", index=" + count);
    }
}
