package droidsweep.host.art;

import droidsweep.host.loading.Reroute;
import droidsweep.host.runtime.Reflect;
import java.util.concurrent.ThreadPoolExecutor;

/** Android lets a pool's core size exceed its maximum, since Picasso raises the two in that order. The JDK throws. */
public final class ThreadPools {
    private ThreadPools() {}

    @Reroute(ThreadPoolExecutor.class)
    public static void setCorePoolSize(ThreadPoolExecutor pool, int size) {
        int maximum = pool.getMaximumPoolSize();
        Reflect.set(pool, "maximumPoolSize", Math.max(size, maximum));
        try {
            pool.setCorePoolSize(size);
        } finally {
            Reflect.set(pool, "maximumPoolSize", maximum);
        }
    }
}
