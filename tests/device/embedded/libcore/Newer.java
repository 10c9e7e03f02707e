package programs;

import java.util.Deque;

/** JDK 17 cannot compile calls of List's newer methods, so the test turns Deque into List in this class. */
final class Newer {
  @SuppressWarnings("unchecked")
  static String rotate(Object list) {
    ((Deque<Object>) list).addFirst(((Deque<Object>) list).removeLast());
    return list + " " + ((Deque<Object>) list).getLast();
  }
}
