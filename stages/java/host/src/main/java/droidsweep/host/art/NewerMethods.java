package droidsweep.host.art;

import droidsweep.host.loading.Reroute;
import java.util.AbstractList;
import java.util.List;
import java.util.NoSuchElementException;

/**
 * Methods of Java 21 that API 35 has and JDK 17 lacks. Kotlin's removeFirst() and its kin bind to them when an app is
 * compiled for API 35, and then crash on older phones.
 */
public final class NewerMethods {
    private static final int SINCE = 35;

    private NewerMethods() {}

    @Reroute(value = List.class, ifMissing = true)
    public static <T> T getFirst(List<T> list) {
        return filled(list, "getFirst").get(0);
    }

    @Reroute(value = List.class, ifMissing = true)
    public static <T> T getLast(List<T> list) {
        return filled(list, "getLast").get(list.size() - 1);
    }

    @Reroute(value = List.class, ifMissing = true)
    public static <T> T removeFirst(List<T> list) {
        return filled(list, "removeFirst").remove(0);
    }

    @Reroute(value = List.class, ifMissing = true)
    public static <T> T removeLast(List<T> list) {
        return filled(list, "removeLast").remove(list.size() - 1);
    }

    @Reroute(value = List.class, ifMissing = true)
    public static <T> void addFirst(List<T> list, T element) {
        require("addFirst");
        list.add(0, element);
    }

    @Reroute(value = List.class, ifMissing = true)
    public static <T> void addLast(List<T> list, T element) {
        require("addLast");
        list.add(element);
    }

    @Reroute(value = List.class, ifMissing = true)
    public static <T> List<T> reversed(List<T> list) {
        require("reversed");
        return new AbstractList<>() {
            @Override
            public int size() {
                return list.size();
            }

            @Override
            public T get(int index) {
                return list.get(size() - 1 - index);
            }

            @Override
            public T set(int index, T element) {
                return list.set(size() - 1 - index, element);
            }

            @Override
            public void add(int index, T element) {
                list.add(size() - index, element);
            }

            @Override
            public T remove(int index) {
                return list.remove(size() - 1 - index);
            }
        };
    }

    private static <T> List<T> filled(List<T> list, String method) {
        require(method);
        if (list.isEmpty()) throw new NoSuchElementException();
        return list;
    }

    private static void require(String method) {
        if (Art.deviceSdk >= SINCE) return;
        throw new NoSuchMethodError(
                "No interface method " + method + " in class Ljava/util/List; or its super classes");
    }
}
