package androidx.lifecycle;

public final class LifecycleOwnerKt {
    public static native Object getLifecycleScope(Object owner);
}
