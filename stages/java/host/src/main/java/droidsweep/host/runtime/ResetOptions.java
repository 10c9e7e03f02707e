package droidsweep.host.runtime;

/** What the last reset asked for. It is set before {@link Events#WIPE}. */
public record ResetOptions(String permissions, long seed, boolean cold) {
    public static volatile ResetOptions current = new ResetOptions("grant", 0, false);
}
