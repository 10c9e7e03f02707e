package programs;

import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;

/** What reflection shows. R8 is told to keep all of it. */
public final class Mirror {
  static final long WIDE = 1L << 50;
  static final char LETTER = 'q';
  static final boolean YES = true;
  static final String WORD = "word";

  @Retention(RetentionPolicy.RUNTIME)
  @interface Tag {
    String value() default "plain";

    byte[] bytes() default {1, -2};

    Class<?> type() default int[].class;

    RetentionPolicy policy() default RetentionPolicy.SOURCE;

    Deprecated[] nested() default {};

    double real() default Double.NaN;
  }

  @interface Unseen {}

  @Tag(value = "box", bytes = {}, type = void.class, nested = @Deprecated, real = 2)
  @Unseen
  protected abstract static class Box<T extends Comparable<T>> implements Iterable<Map<String, ? super T>> {
    @Tag transient volatile List<T[]> items;

    @Tag("method")
    abstract <U> U take(int count, @Tag("second") List<? extends U>... sources) throws IOException;

    class Lid {
      Lid(@Tag("lid") String colour) {}

      class Hinge {}
    }
  }

  static Object early = new Object() {};

  public static void main(String[] args) throws ReflectiveOperationException {
    class Local {}
    Object anonymous = new Object() {};
    Class<?>[] types = {Mirror.class, Box.class, Box.Lid.class, Box.Lid.Hinge.class, Local.class, anonymous.getClass(),
        early.getClass(), Tag.class};
    for (Class<?> type : types) {
      Out.print(type.getSimpleName(), type.getCanonicalName(), type.getDeclaringClass(), type.getEnclosingClass(),
          type.getEnclosingMethod(), type.isMemberClass(), type.isLocalClass(), type.isAnonymousClass(),
          type.getDeclaredClasses().length, type.getAnnotations().length);
    }
    Method take = Box.class.getDeclaredMethod("take", int.class, List[].class);
    Out.print(Modifier.isStatic(Box.class.getModifiers()), Box.class.getGenericInterfaces(),
        take.getGenericParameterTypes());
    Out.print(Box.class.getDeclaredField("items").getGenericType(), take.isVarArgs(), take.getExceptionTypes());
    show(Box.class.getAnnotation(Tag.class));
    show(Box.class.getDeclaredField("items").getAnnotation(Tag.class));
    show(take.getAnnotation(Tag.class));
    show((Tag) take.getParameterAnnotations()[1][0]);
    show((Tag) Box.Lid.class.getDeclaredConstructors()[0].getParameterAnnotations()[1][0]);
    for (String name : List.of("WIDE", "LETTER", "YES", "WORD")) {
      Out.print(Mirror.class.getDeclaredField(name).get(null));
    }
    Method twice = Mirror.class.getDeclaredMethod("twice", long.class);
    long sum = 0;
    for (int i = 0; i < 40; i++) sum += (Long) twice.invoke(null, i); // Past the point where the JDK generates code.
    Out.print(sum);
  }

  static long twice(long value) {
    return 2 * value;
  }

  static void show(Tag tag) {
    Out.print(tag.value(), tag.bytes(), tag.type(), tag.policy(), tag.nested().length, tag.real());
  }
}
