package com.example.pantry;

import android.os.Bundle;
import android.view.View;
import java.util.List;

/** Shows a recipe as a sheet, as slides or as a text. Each has one button of its own. */
public final class ViewerActivity extends Screen {
    private static final int[] BUTTONS = {R.id.add_up, R.id.play, R.id.count_words};

    private final List<String> slides = Bugs.MISSING_SLIDES ? null : List.of();

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.viewer);
        int file = (int) getIntent().getLongExtra(ITEM_ID, 0);
        setTitle(getResources().getStringArray(R.array.recipes)[file]);
        findViewById(BUTTONS[file]).setVisibility(View.VISIBLE);
        onTap(R.id.add_up, () -> toast(getString(R.string.empty_file)));
        onTap(R.id.count_words, () -> toast(getString(R.string.empty_file)));
        onTap(R.id.play, this::play);
    }

    private void play() {
        toast(slides.isEmpty() ? getString(R.string.empty_file) : slides.get(0));
    }
}
