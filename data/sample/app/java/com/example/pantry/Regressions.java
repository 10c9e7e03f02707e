package com.example.pantry;

/** One switch for each fault that only the next build has. They are under `change` in planted.toml. */
final class Regressions {
    static final boolean WRONG_COUNT = Variant.NEXT;
    static final boolean DEAD_BUTTON = Variant.NEXT;
    static final boolean BROKEN_MIGRATION = Variant.NEXT;

    private Regressions() {}
}
