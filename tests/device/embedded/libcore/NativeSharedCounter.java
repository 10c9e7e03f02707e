package androidx.datastore.core;

/** Declares the native methods of DataStore's class of this name. */
public final class NativeSharedCounter {
  native long nativeCreateSharedCounter(int descriptor);

  native int nativeGetCounterValue(long handle);

  native int nativeIncrementAndGetCounterValue(long handle);

  public int countTwice() {
    long handle = nativeCreateSharedCounter(3);
    nativeIncrementAndGetCounterValue(handle);
    nativeIncrementAndGetCounterValue(handle);
    return nativeGetCounterValue(handle);
  }
}
