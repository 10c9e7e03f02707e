package com.example.pantry;

/**
 * One switch for each bug in planted.toml. They are compile-time constants, so the fixed build holds none of the
 * faulty code. The build script writes {@code Variant}.
 */
final class Bugs {
    static final boolean UNCHECKED_QUANTITY = Variant.BUGGY;
    static final boolean STALE_POSITION = Variant.BUGGY;
    static final boolean PROGRESS_OF_NOTHING = Variant.BUGGY;
    static final boolean MISSING_SLIDES = Variant.BUGGY;
    static final boolean EMPTY_CHOOSER = Variant.BUGGY;
    static final boolean COLD_CACHE = Variant.BUGGY;
    static final boolean FORGOTTEN_NOTES = Variant.BUGGY;
    static final boolean QUICK_RETURN = Variant.BUGGY;
    static final boolean COUNT_FROM_THREAD = Variant.BUGGY;
    static final boolean TOAST_FROM_POOL = Variant.BUGGY;
    static final boolean LEAKED_PROGRESS = Variant.BUGGY;
    static final boolean WRONG_PHOTO = Variant.BUGGY;
    static final boolean FORGOTTEN_TICKS = Variant.BUGGY;
    static final boolean FOLDER_AS_APP = Variant.BUGGY;

    private Bugs() {}
}
