package programs;

/** Arithmetic at its edges, and constants that serve as several kinds. */
public final class Numbers {
  static int[] ints = {0, 1, -1, 2, 31, 32, 33, 64, 127, -128, 255, 65535, Integer.MIN_VALUE, Integer.MAX_VALUE};
  static long[] longs = {0, 1, -1, 63, 1L << 32, 0x123456789abcdefL, Long.MIN_VALUE, Long.MAX_VALUE};
  static float[] floats = {0f, -0f, 1f, -2.5f, 1e30f, Float.MIN_VALUE, Float.NaN, Float.NEGATIVE_INFINITY};
  static double[] doubles = {0d, -0d, 1d, -2.5, 1e300, Double.MIN_VALUE, Double.NaN, Double.POSITIVE_INFINITY};

  public static void main(String[] args) {
    for (int a : ints) {
      Out.print(-a, ~a, (byte) a, (char) a + 0, (short) a, (long) a, (float) a, (double) a);
      Out.print(7 - a, 3000 - a, a + 5, a * -300, a / 3, a % -7, a & 0xf0, a | 1024, a ^ 9, a << 3, a >> 31, a >>> 1);
      for (int b : ints) {
        Out.print(a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, a < b, a <= b, a == b);
        Out.print(divide(a, b));
      }
    }
    for (long a : longs) {
      Out.print(-a, ~a, (int) a, (float) a, (double) a);
      for (long b : longs) Out.print(a + b, a - b, a * b, a & b, a | b, a ^ b, a > b, a >= b, a != b, divide(a, b));
      for (int b : ints) Out.print(a << b, a >> b, a >>> b);
    }
    for (float a : floats) {
      Out.print(-a, (int) a, (long) a, (double) a);
      for (float b : floats) Out.print(a + b, a - b, a * b, a / b, a % b, a < b, a > b, a <= b, a >= b, a == b);
    }
    for (double a : doubles) {
      Out.print(-a, (int) a, (long) a, (float) a);
      for (double b : doubles) Out.print(a + b, a - b, a * b, a / b, a % b, a < b, a > b, a <= b, a >= b, a == b);
    }
    for (int i = 0; i < 4; i++) sharedConstants(i);
    for (int key : ints) Out.print(choose(key), choose(key + 3), choose(String.valueOf(key)));
  }

  static String divide(int a, int b) {
    try {
      return a / b + " " + a % b;
    } catch (ArithmeticException zero) {
      return "zero";
    }
  }

  static String divide(long a, long b) {
    try {
      return a / b + " " + a % b;
    } catch (ArithmeticException zero) {
      return "zero";
    }
  }

  /** R8 keeps equal bits in one register, whatever their types. */
  static void sharedConstants(int turns) {
    int i = 0, one = 0x3f800000;
    float f = 0, unit = 1f;
    long l = 0, wideOne = 0x3ff0000000000000L;
    double d = 0, wideUnit = 1d;
    Object o = null;
    for (int turn = 0; turn < turns; turn++) {
      i += one;
      f += unit;
      l += wideOne;
      d += wideUnit;
      o = o == null ? "set" : null;
    }
    Out.print(i, f, l, d, o, one, unit, wideOne, wideUnit);
  }

  static int choose(int key) {
    switch (key) {
      case Integer.MIN_VALUE: return 1;
      case Integer.MAX_VALUE: return 2;
      case -128: return 3;
      default:
    }
    switch (key) {
      case 0: key += 10;
      case 1: key += 100; break;
      case 2: case 3: return -4;
      case 5: key *= 3;
      default: key--;
    }
    return key;
  }

  static String choose(String key) {
    return switch (key) {
      case "0", "1" -> "small";
      case "Aa", "BB" -> "same hash";
      default -> "other";
    };
  }
}
