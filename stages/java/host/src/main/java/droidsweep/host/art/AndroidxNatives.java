package droidsweep.host.art;

import android.graphics.Path;
import droidsweep.host.loading.NativeMethod;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The two small native libraries that AndroidX adds to apps. They are done in Java here, so they run on any machine. */
public final class AndroidxNatives {
    static final Set<String> IN_JAVA = Set.of("androidx.graphics.path", "datastore_shared_counter");
    private static final String COUNTER = "androidx.datastore.core.NativeSharedCounter";
    private static final String ITERATOR = "androidx.graphics.path.PathIteratorPreApi34Impl";
    /** The ordinals of PathSegment.Type. */
    private static final int MOVE = 0;

    private static final int LINE = 1;
    private static final int DONE = 6;

    private static final AtomicLong handles = new AtomicLong();
    private static final Map<Long, AtomicInteger> counters = new ConcurrentHashMap<>();
    private static final Map<Long, Polyline> paths = new ConcurrentHashMap<>();

    /** A path as straight lines, which is all that the framework tells before API 34. */
    private static final class Polyline {
        /** For each point: the fraction of the length that lies before it, x and y. */
        final float[] points;

        int next;

        Polyline(float[] points) {
            this.points = points;
        }

        int peek() {
            if (next >= points.length) return DONE;
            return next == 0 || points[next] == points[next - 3] ? MOVE : LINE;
        }
    }

    private AndroidxNatives() {}

    static void reset() {
        counters.clear();
        paths.clear();
    }

    @NativeMethod(COUNTER)
    public static int nativeTruncateFile(int descriptor) {
        return 0;
    }

    /** The app has one process here, so nothing else shares the counter. */
    @NativeMethod(COUNTER)
    public static long nativeCreateSharedCounter(int descriptor) {
        long handle = handles.incrementAndGet();
        counters.put(handle, new AtomicInteger());
        return handle;
    }

    @NativeMethod(COUNTER)
    public static int nativeGetCounterValue(long handle) {
        return counters.get(handle).get();
    }

    @NativeMethod(COUNTER)
    public static int nativeIncrementAndGetCounterValue(long handle) {
        return counters.get(handle).incrementAndGet();
    }

    @NativeMethod(ITERATOR)
    public static long createInternalPathIterator(Path path, int conicEvaluation, float tolerance) {
        long handle = handles.incrementAndGet();
        paths.put(handle, new Polyline(path.isEmpty() ? new float[0] : path.approximate(tolerance)));
        return handle;
    }

    @NativeMethod(ITERATOR)
    public static void destroyInternalPathIterator(long handle) {
        paths.remove(handle);
    }

    @NativeMethod(ITERATOR)
    public static boolean internalPathIteratorHasNext(long handle) {
        return paths.get(handle).peek() != DONE;
    }

    @NativeMethod(ITERATOR)
    public static int internalPathIteratorPeek(long handle) {
        return paths.get(handle).peek();
    }

    @NativeMethod(ITERATOR)
    public static int internalPathIteratorNext(long handle, float[] target, int offset) {
        Polyline line = paths.get(handle);
        int type = line.peek();
        if (type == DONE) return type;
        if (type == LINE) System.arraycopy(line.points, line.next - 2, target, offset, 2);
        System.arraycopy(line.points, line.next + 1, target, type == LINE ? offset + 2 : offset, 2);
        line.next += 3;
        return type;
    }

    @NativeMethod(ITERATOR)
    public static int internalPathIteratorSize(long handle) {
        return paths.get(handle).points.length / 3;
    }

    @NativeMethod(ITERATOR)
    public static int internalPathIteratorRawSize(long handle) {
        return internalPathIteratorSize(handle);
    }

    /** One quadratic, through the conic's ends and its middle. */
    @NativeMethod("androidx.graphics.path.ConicConverter")
    public static int internalConicToQuadratics(
            float[] conic, int offset, float[] target, float weight, float tolerance) {
        System.arraycopy(conic, offset, target, 0, 6);
        for (int axis = 0; axis < 2; axis++) {
            float ends = (target[axis] + target[4 + axis]) / 2;
            target[2 + axis] = 2 * (ends + weight * target[2 + axis]) / (1 + weight) - ends;
        }
        return 1;
    }
}
