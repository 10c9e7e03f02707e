package droidsweep.host.art;

import droidsweep.host.loading.Reroute;
import droidsweep.host.loading.Substitute;
import droidsweep.host.loading.Supply;
import java.security.KeyManagementException;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** All that the app draws at random comes from one seeded source. The host's own draws do not touch it. */
public final class Randomness {
    private static final Random SOURCE = new Random(0);

    @Substitute(ThreadLocalRandom.class)
    public static final class Local extends Random {
        private static final long serialVersionUID = 1;
        private static final Local SHARED = new Local();

        public static Local current() {
            return SHARED;
        }

        @Override
        protected int next(int bits) {
            return SOURCE.nextInt() >>> Integer.SIZE - bits;
        }
    }

    @Substitute(SecureRandom.class)
    public static final class Secure extends SecureRandom {
        private static final long serialVersionUID = 1;

        @Override
        public void nextBytes(byte[] bytes) {
            SOURCE.nextBytes(bytes);
        }

        @Override
        public byte[] generateSeed(int length) {
            byte[] bytes = new byte[length];
            nextBytes(bytes);
            return bytes;
        }
    }

    private Randomness() {}

    static void reset(long seed) {
        // Random's first draws from neighbouring seeds are nearly equal, so the seed is mixed first.
        SOURCE.setSeed(new SplittableRandom(seed).nextLong());
        Local.SHARED.setSeed(0); // Drops the spare value that nextGaussian keeps.
    }

    @Supply({Random.class, SplittableRandom.class})
    public static long seed() {
        return SOURCE.nextLong();
    }

    @Reroute(Math.class)
    public static double random() {
        return SOURCE.nextDouble();
    }

    @Reroute(value = StrictMath.class, name = "random")
    public static double strictRandom() {
        return random();
    }

    @Reroute(Collections.class)
    public static void shuffle(List<?> list) {
        Collections.shuffle(list, SOURCE);
    }

    @Reroute(UUID.class)
    public static UUID randomUUID() {
        long version4 = SOURCE.nextLong() & ~0xf000L | 0x4000L;
        long variant2 = SOURCE.nextLong() >>> 2 | Long.MIN_VALUE;
        return new UUID(version4, variant2);
    }

    @Reroute(SecureRandom.class)
    public static SecureRandom getInstance(String algorithm) {
        return new Secure();
    }

    @Reroute(SecureRandom.class)
    public static SecureRandom getInstanceStrong() {
        return new Secure();
    }

    /** The app may be allowed to reach a real backend, so the keys of a connection stay unpredictable. */
    @Reroute(SSLContext.class)
    public static void init(SSLContext context, KeyManager[] keys, TrustManager[] trust, SecureRandom random)
            throws KeyManagementException {
        context.init(keys, trust, null);
    }
}
