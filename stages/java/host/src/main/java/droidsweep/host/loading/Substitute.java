package droidsweep.host.loading;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The app gets this class in place of a platform class. A subclass is made wherever the app makes the original, by the
 * original's constructors, so it cannot initialise fields. Any other class takes over the original's name.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Substitute {
    Class<?> value();
}
