package programs;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;

/** Every way to call: super, default, static and private interface methods, lambdas and method handles. */
public final class Dispatch {
  interface Named {
    default String name() {
      return "named " + secret();
    }

    private String secret() {
      return Out.opaque("secret");
    }

    static String of(Named named) {
      return Out.opaque(named).name();
    }
  }

  interface Titled extends Named {}

  interface Loud extends Titled {
    @Override
    default String name() {
      return Titled.super.name() + "!";
    }
  }

  static class Base implements Titled {
    final long id;

    Base(long id) {
      this.id = id;
    }

    String describe() {
      return "base " + id;
    }
  }

  static class Middle extends Base {
    Middle(long id) {
      super(id); // R8 removes this constructor.
    }
  }

  static final class Leaf extends Middle {
    Leaf(long id) {
      super(id);
    }

    @Override
    String describe() {
      return "leaf of " + super.describe();
    }

    @Override
    public String name() {
      return "leaf " + super.name();
    }

    class Part {
      String whole() {
        return Leaf.super.describe();
      }
    }
  }

  static final class Shouter implements Loud {
    @Override
    public String name() {
      return Loud.super.name() + "?";
    }
  }

  public static void main(String[] args) throws Throwable {
    List<Base> all = new ArrayList<>(List.of(new Leaf(3), new Middle(2), new Base(1)));
    all.sort(Comparator.comparingLong(base -> base.id));
    for (Base each : all) Out.print(each.describe(), Named.of(each), each instanceof Middle);
    Out.print(Named.of(new Shouter()), new Leaf(7).new Part().whole());

    double scale = args.length + 0.5;
    long offset = args.length + (1L << 40);
    DoubleBinaryOperator mix = (a, b) -> a * scale + b + offset;
    Function<Named, String> viaStatic = Named::of;
    Function<Long, Base> maker = Middle::new;
    Supplier<Comparator<String>> order = Comparator::reverseOrder;
    Out.print(mix.applyAsDouble(2, 3), viaStatic.apply(maker.apply(9L)), order.get().compare("a", "b"));
    Out.print(many(1, 2L, 3f, 4d, "five", (byte) 6, '7', true, 9L));

    MethodType type = MethodType.methodType(double.class, double.class, int.class);
    MethodHandle scalb = MethodHandles.lookup().findStatic(Math.class, "scalb", type);
    Out.print((double) scalb.invokeExact(1.5, 3), scalb.invoke(2, 2));
  }

  static String many(int a, long b, float c, double d, String e, byte f, char g, boolean h, long i) {
    return Out.opaque(e) + a + b + c + d + f + g + h + i;
  }
}
