package droidsweep.host.runtime;

/** What the last reset asked for. It is set before {@link Events#WIPE}. */
public record Setup(String permissions, long seed) {
    public static volatile Setup current = new Setup("grant", 0);
}
