package kotlinx.coroutines;

public final class GlobalScope {
    public static final GlobalScope INSTANCE = new GlobalScope();
}
