package com.example.pantry;

/**
 * One switch for each bug in planted.toml. They are compile-time constants, so the fixed build holds none of the
 * faulty code. The build script writes {@code Variant}.
 */
final class Bugs {
    static final boolean UNCHECKED_QUANTITY = Variant.BUGGY;
    static final boolean STALE_POSITION = Variant.BUGGY;
    static final boolean PROGRESS_OF_NOTHING = Variant.BUGGY;
    static final boolean COLD_CACHE = Variant.BUGGY;
    static final boolean FORGOTTEN_NOTES = Variant.BUGGY;
    static final boolean QUICK_RETURN = Variant.BUGGY;
    static final boolean COUNT_FROM_THREAD = Variant.BUGGY;
    static final boolean TOAST_FROM_POOL = Variant.BUGGY;
    static final boolean LATE_VERDICT = Variant.BUGGY;
    static final boolean LINGERING_CHOICE = Variant.BUGGY;
    static final boolean FORGOTTEN_TICKS = Variant.BUGGY;
    static final boolean OLD_COMPLAINT = Variant.BUGGY;

    private Bugs() {}
}
