package programs;

/** Arrays, whose element types dex leaves out. */
public final class Tables {
  static final String TEXT = "nul \0, lone \ud800, pair \ud83d\ude00";

  public static void main(String[] args) {
    boolean[] flags = {true, false, true, true};
    byte[] bytes = {-128, 0, 127, -1};
    char[] chars = {'a', 0, '\uffff', 'z'};
    short[] shorts = {-32768, 1, 32767, 9};
    int[][] ints = {{1, -2, 0x7fffffff, 4, 5, 6, 7}, {args.length, 2}, null};
    float[][] floats = {{1.5f, -0f, Float.NaN, 3f}, {args.length}};
    long[] longs = {Long.MIN_VALUE, 2, -3, 4};
    double[][][] doubles = new double[2][2][2];
    for (int i = 0; i < 2; i++) {
      flags[i] ^= flags[i + 1];
      bytes[i] += bytes[i + 2];
      chars[i] += chars[i + 2];
      shorts[i] -= shorts[i + 2];
      ints[1][i] = ints[0][i];
      floats[0][i] = floats[0][i + 1];
      floats[1][0] = 2f;
      longs[i] = longs[i + 2];
      doubles[i][1][i] = 0.25;
      doubles[0][0][i] = doubles[i][1][i];
    }
    Out.print(flags, bytes, chars.length, (int) chars[0], (int) chars[1], shorts, ints, floats, longs, doubles);
    Out.print(TEXT.hashCode(), int.class, void.class, double[][].class, char.class);
    for (Object value : new Object[] {bytes, floats[0], doubles[0][0], longs, "text", null}) Out.print(first(value));
    Out.attempt(() -> Out.print(fromMaybeNull(true)));
    Out.attempt(() -> Out.print(fromMaybeNull(false)));
    Out.attempt(() -> Out.print(fromNull()));
    Out.attempt(() -> Out.opaque((Object[]) new String[1])[0] = 1);
    Out.attempt(() -> Out.print(new long[Out.opaque(-1)]));
    Out.attempt(() -> Out.print(longs[Out.opaque(4)]));
    Out.attempt(() -> Out.print(((int[]) Out.<Object>opaque(longs))[0]));
  }

  /** A translator that infers reference types may put a cast before the test that guards it. */
  static String first(Object value) {
    if (value instanceof byte[]) return "byte " + ((byte[]) value)[0];
    if (value instanceof float[]) return "float " + ((float[]) value)[0];
    if (value instanceof double[]) return "double " + ((double[]) value)[0];
    if (value instanceof long[]) return "long " + ((long[]) value)[0];
    return value instanceof String ? (String) value : "none";
  }

  static float fromMaybeNull(boolean made) {
    float[][] rows = null;
    if (Out.opaque(made)) rows = new float[][] {{0.5f}};
    rows[0][0] *= 3;
    return rows[0][0];
  }

  static double fromNull() {
    double[][] rows = null;
    return rows[0][0] + 1;
  }
}
