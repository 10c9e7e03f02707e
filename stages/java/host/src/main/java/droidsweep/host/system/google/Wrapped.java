package droidsweep.host.system.google;

import android.os.Binder;
import android.os.IBinder;
import droidsweep.host.runtime.Reflect;
import java.lang.reflect.Field;
import java.util.stream.Stream;

/** Play services' ObjectWrapper, which passes any object within a process. Each side reads the other's only field. */
final class Wrapped extends Binder {
    private final Object content;

    Wrapped(Object content) {
        this.content = content;
    }

    @SuppressWarnings("unchecked") // the method that is called decides the type
    static <T> T contentOf(IBinder wrapper) {
        Field only = Stream.of(wrapper.getClass().getDeclaredFields())
                .filter(field -> !field.isSynthetic())
                .findFirst()
                .orElseThrow();
        try {
            only.setAccessible(true);
            return (T) only.get(wrapper);
        } catch (IllegalAccessException impossible) {
            throw Reflect.<RuntimeException>rethrow(impossible);
        }
    }
}
