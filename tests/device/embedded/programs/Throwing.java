package programs;

import java.io.IOException;

/** Handlers, finally, locks and class initialisation. */
public final class Throwing {
  static final Object OUTER = new Object();
  static final Object INNER = new Object();

  static final class Resource implements AutoCloseable {
    @Override
    public void close() throws IOException {
      throw new IOException("close");
    }
  }

  static final class Broken {
    static int value = 1 / Out.opaque(0);
  }

  public static void main(String[] args) {
    for (int i = 0; i < 5; i++) {
      int mode = i;
      Out.print(nested(mode), keepsOldValue(mode));
      Out.attempt(() -> Out.print(locked(mode)));
      Out.print(Thread.holdsLock(OUTER), Thread.holdsLock(INNER), Thread.holdsLock(Throwing.class));
    }
    try (Resource resource = new Resource()) {
      throw new IllegalStateException("body");
    } catch (IOException | IllegalStateException thrown) {
      Out.print(thrown.getMessage(), thrown.getSuppressed()[0].getMessage());
    }
    Out.attempt(() -> Out.print(Broken.value));
    Out.attempt(() -> Out.print(Broken.value));
    Out.attempt(() -> Out.print(new StringBuilder(args.length > 0 ? "a" : fail(1) + "b")));
    try {
      Out.print(deep(0));
    } catch (StackOverflowError overflow) {
      Out.print("overflow");
    }
  }

  static int fail(int mode) {
    if (mode == 1) throw new IllegalArgumentException();
    if (mode == 2) throw new UnsupportedOperationException();
    return 10 / (mode - 3);
  }

  static String nested(int mode) {
    StringBuilder path = new StringBuilder();
    try {
      try {
        path.append(fail(mode));
        if (mode == 4) return "early";
      } catch (IllegalArgumentException ignored) {
        path.append("argument").append(fail(mode + 1));
      } finally {
        path.append("+inner");
      }
    } catch (UnsupportedOperationException | ArithmeticException thrown) {
      path.append(thrown.getClass().getName());
    } finally {
      Out.print(path);
    }
    return "late";
  }

  static String keepsOldValue(int mode) {
    long wide = 5;
    float real = 0;
    Object held = null;
    try {
      wide = fail(mode);
      real = wide / 3f;
      held = "some";
      wide = fail(mode + 1);
    } catch (RuntimeException ignored) {
      return "caught " + wide + " " + real + " " + held;
    }
    return wide + " " + real + " " + held;
  }

  static synchronized int locked(int mode) {
    synchronized (OUTER) {
      synchronized (INNER) {
        return Thread.holdsLock(Throwing.class) ? fail(mode) : -1;
      }
    }
  }

  static long deep(long depth) {
    return depth < 0 ? 0 : deep(depth + 1) + 1;
  }
}
