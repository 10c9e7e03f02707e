package kotlinx.coroutines;

public final class Dispatchers {
    public static native Object getIO();

    public static native Object getMain();
}
