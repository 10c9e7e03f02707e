package droidsweep.host.loading;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The app's calls of a platform method go to this public static method, which has the same name and types. For an
 * instance method the receiver comes first. Calls through `super` are left alone.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Reroute {
    /** The class that has the method. */
    Class<?> value();

    /** The method's name, where the hook cannot bear it, as with Object.wait. */
    String name() default "";

    /** Whether the hook only stands in for a method that Android has and this JDK may lack. */
    boolean ifMissing() default false;
}
