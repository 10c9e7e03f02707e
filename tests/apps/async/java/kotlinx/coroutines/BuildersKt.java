package kotlinx.coroutines;

/** This package and androidx.lifecycle stand in for the libraries, whose names are all that the scan reads. */
public final class BuildersKt {
    public interface Block {
        void invokeSuspend();
    }

    public static void launch(Object scope, Object context, Block block) {}

    public static void withContext(Object context, Block block) {}
}
