package com.example.pantry;

import android.os.Bundle;
import java.util.List;

public final class AboutActivity extends Screen {
    /** What the first screen showed last. It goes with the process, and Android brings back only the top screen. */
    static List<Item> lastShown;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.about);
        text(R.id.item_count).setText(getString(R.string.item_count, countItems()));
    }

    private int countItems() {
        return (Bugs.COLD_CACHE ? lastShown : database.items(false)).size() - (Regressions.WRONG_COUNT ? 1 : 0);
    }
}
