package droidsweep.host.loading;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The app's direct subclasses of Object inherit this method in place of Object's. It takes the receiver alone. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Inherit {
    /** The name of Object's method. */
    String value();
}
