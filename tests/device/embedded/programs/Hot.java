package programs;

/** Loops that get compiled, with locks held and garbage collected in frames whose registers change kind. */
public final class Hot {
  static final Object LOCK = new Object();
  static Object[] litter = new Object[64];
  static long total;

  public static void main(String[] args) {
    double sum = 0;
    for (int i = 0; i < 30_000; i++) sum += churn(i) + locked(i) + lockedMethod(i);
    Out.print(sum, total);
  }

  static double churn(int n) {
    double result = 0;
    for (int i = 0; i < 4; i++) {
      Object held = (n + i) % 3 == 0 ? null : new int[] {n, i, 7};
      try {
        float scale = i == 2 ? 0 : 1.5f;
        litter[n & 63] = new byte[256];
        if (n % 5000 == 0) System.gc();
        result += ((int[]) held)[i] * scale;
      } catch (NullPointerException | ArrayIndexOutOfBoundsException expected) {
        long wide = (long) n << 20;
        litter[i] = new long[] {wide};
        result += held == null ? wide : ((int[]) held)[0];
      }
    }
    return result;
  }

  static long locked(int n) {
    synchronized (LOCK) {
      long mixed = n * 0x9e3779b97f4a7c15L + 1234567;
      for (int i = 0; i < 3; i++) total += (mixed >>> 40) + (long) (i * 1e5f);
      try {
        return total % (n & 7);
      } catch (ArithmeticException zero) {
        return -100_000;
      }
    }
  }

  static synchronized int lockedMethod(int n) {
    return n % 2 == 0 ? n ^ 0x12345678 : litter.length;
  }
}
