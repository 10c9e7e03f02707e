package programs;

/** Stack traces. R8 renumbers lines, so this runs only after D8. */
public final class Lines {
  public static void main(String[] args) {
    try {
      divide(args.length);
    } catch (ArithmeticException thrown) {
      for (int i = 0; i < 2; i++) {
        StackTraceElement frame = thrown.getStackTrace()[i];
        Out.print(frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber());
      }
    }
  }

  static int divide(int by) {
    int sum = by + 1;
    sum += String.valueOf(by).length();
    return sum / by;
  }

  static void neverCalled() {}
}
