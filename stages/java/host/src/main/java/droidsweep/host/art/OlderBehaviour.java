package droidsweep.host.art;

import droidsweep.host.loading.Reroute;
import droidsweep.host.runtime.Reflect;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.ListIterator;
import java.util.Locale;

/** What the JDK has changed, and libcore keeps for apps with an older target. */
public final class OlderBehaviour {
    private static final int SORT_CALLS_LIST_SINCE = 26;
    private static final int PLAIN_ARRAY_SINCE = 35;
    private static final int STRICT_FORMAT_SINCE = 35;
    private static final Class<?> ARRAY_AS_LIST = Arrays.asList().getClass();

    private OlderBehaviour() {}

    /** Arrays.asList(array).toArray() has the array's own type, and apps cast to it. */
    @Reroute(Collection.class)
    public static Object[] toArray(Collection<?> collection) {
        if (collection.getClass() != ARRAY_AS_LIST || Art.behavesAs(PLAIN_ARRAY_SINCE)) return collection.toArray();
        return Reflect.<Object[]>get(collection, "a").clone();
    }

    @Reroute(String.class)
    public static String format(String format, Object[] arguments) {
        return format(Locale.getDefault(Locale.Category.FORMAT), format, arguments);
    }

    /** The argument index 0 means the next argument. */
    @Reroute(String.class)
    public static String format(Locale locale, String format, Object[] arguments) {
        return String.format(
                locale, Art.behavesAs(STRICT_FORMAT_SINCE) ? format : format.replace("%0$", "%"), arguments);
    }

    @Reroute(Collections.class)
    public static <T> void sort(List<T> list) {
        sort(list, null);
    }

    /** The old way disturbs no iterator, and lets a list's own sort method call this one. */
    @Reroute(Collections.class)
    @SuppressWarnings("unchecked") // the array holds only the list's own elements
    public static <T> void sort(List<T> list, Comparator<? super T> order) {
        if (Art.behavesAs(SORT_CALLS_LIST_SINCE)) {
            list.sort(order);
            return;
        }
        if (list.size() <= 1) return;
        T[] sorted = (T[]) list.toArray();
        Arrays.sort(sorted, order);
        ListIterator<T> places = list.listIterator();
        for (T element : sorted) {
            places.next();
            places.set(element);
        }
    }
}
