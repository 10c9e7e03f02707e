package droidsweep.host.loading;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** This public static method is the body of a library's native method of the same name and types. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface NativeMethod {
    /** The library's class. R8 keeps the names of classes that have native methods. */
    String value();
}
