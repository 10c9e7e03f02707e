package droidsweep.host.art;

import droidsweep.host.loading.Inherit;
import droidsweep.host.loading.Reroute;
import java.lang.ref.WeakReference;

/**
 * Identity hashes that are the same in each run, so that a hash table keyed by the app's objects keeps its order. They
 * are handed out in the order in which they are first asked for.
 */
public final class IdentityHashes {
    private static final int FIRST_CAPACITY = 1 << 10;

    private static final class Entry extends WeakReference<Object> {
        final int hash;

        Entry(Object object, int hash) {
            super(object);
            this.hash = hash;
        }
    }

    /** Open addressing by the JVM's own identity hash; at most half full. */
    private static Entry[] table = new Entry[FIRST_CAPACITY];

    private static int used;
    private static int issued;

    private IdentityHashes() {}

    static synchronized void reset() {
        table = new Entry[FIRST_CAPACITY];
        used = issued = 0;
    }

    @Inherit("hashCode")
    @Reroute(System.class)
    public static synchronized int identityHashCode(Object object) {
        if (object == null) return 0;
        int place = placeOf(object);
        if (table[place] != null) return table[place].hash;
        int hash = ++issued * 0x9e3779b9 >>> 4; // ART's have 28 bits.
        table[place] = new Entry(object, hash);
        if (++used > table.length / 2) rebuild();
        return hash;
    }

    private static int placeOf(Object object) {
        int mask = table.length - 1;
        int place = System.identityHashCode(object) & mask;
        while (table[place] != null && !table[place].refersTo(object)) place = place + 1 & mask;
        return place;
    }

    /** Drops the entries of collected objects, and leaves the table a quarter full at most. */
    private static void rebuild() {
        Entry[] old = table;
        int alive = 0;
        for (Entry entry : old) alive += entry == null || entry.refersTo(null) ? 0 : 1;
        table = new Entry[Math.max(FIRST_CAPACITY, Integer.highestOneBit(alive) * 8)];
        used = alive;
        for (Entry entry : old) {
            Object object = entry == null ? null : entry.get();
            if (object != null) table[placeOf(object)] = entry;
        }
    }
}
