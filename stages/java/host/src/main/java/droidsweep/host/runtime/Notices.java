package droidsweep.host.runtime;

import java.util.ArrayList;
import java.util.List;

/** Toasts and notifications since the last observation. */
public final class Notices {
    private static final int MAX = 50;
    private static final List<String> pending = new ArrayList<>();

    private Notices() {}

    public static synchronized void add(String notice) {
        if (pending.size() < MAX) pending.add(notice);
    }

    public static synchronized List<String> drain() {
        List<String> drained = List.copyOf(pending);
        pending.clear();
        return drained;
    }
}
