package programs;

import java.util.Arrays;

final class Out {
  static void print(Object... values) {
    System.out.println(Arrays.deepToString(values));
  }

  /** Prints the class of what the action throws. */
  static void attempt(Runnable action) {
    try {
      action.run();
      print("returned");
    } catch (RuntimeException | LinkageError thrown) {
      print(thrown.getClass().getName());
    }
  }

  /** Hides a value from R8. */
  static <T> T opaque(T value) {
    return System.getProperty("never.set") == null ? value : null;
  }
}
