package droidsweep.host.art;

import droidsweep.host.loading.Reroute;
import java.util.ArrayList;
import java.util.Iterator;

/**
 * Android's ArrayList iterator ends where the list ended when the iterator was made. So a loop may change the list at
 * its last element, which fails on the JDK, and fails if it removes the one before, which the JDK overlooks.
 */
public final class ListIterators {
    private static final class Counted<T> implements Iterator<T> {
        private final Iterator<T> elements;
        private int left;

        Counted(ArrayList<T> list) {
            elements = list.iterator();
            left = list.size();
        }

        @Override
        public boolean hasNext() {
            return left > 0;
        }

        @Override
        public T next() {
            T element = elements.next();
            left--;
            return element;
        }

        @Override
        public void remove() {
            elements.remove();
        }
    }

    private ListIterators() {}

    @Reroute(Iterable.class)
    public static <T> Iterator<T> iterator(Iterable<T> source) {
        return source.getClass() == ArrayList.class ? new Counted<>((ArrayList<T>) source) : source.iterator();
    }
}
