package droidsweep.host.loading;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** In the app's calls of these methods, a first argument of this method's type passes through it. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Filter {
    /** Each as "package.Class.method", where a constructor is "package.Class.<init>". */
    String[] value();
}
