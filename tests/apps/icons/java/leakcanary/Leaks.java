package leakcanary;

/** Stands for the screen that a library adds to a debug build. */
public class Leaks extends android.app.Activity {}
