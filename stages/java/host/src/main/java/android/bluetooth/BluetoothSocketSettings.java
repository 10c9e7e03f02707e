package android.bluetooth;

/** A class of a later level. Robolectric's shadow of its manager names it, and cannot be linked without it. */
public final class BluetoothSocketSettings {}
