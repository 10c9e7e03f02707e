package com.example.pantry;

import android.os.Bundle;
import android.widget.ListView;
import android.widget.TextView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Three files, the last opened first. Each has its own viewer. This is figure 1 of APE's paper. */
public final class RecipesActivity extends Screen {
    private final Rows<Integer> rows = new Rows<>(
            R.layout.file_row,
            file -> file,
            (row, file) -> ((TextView) row).setText(getResources().getStringArray(R.array.recipes)[file]));

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.list);
        ListView list = findViewById(R.id.rows);
        list.setAdapter(rows);
        list.setOnItemClickListener((parent, row, position, file) -> {
            settings.setOpened(file);
            open(intentFor(ViewerActivity.class, file), -1);
        });
    }

    @Override
    protected void onResume() {
        super.onResume();
        List<Integer> files = new ArrayList<>(List.of(0, 1, 2));
        files.sort(Comparator.comparingLong(file -> -settings.opened(file)));
        rows.show(files);
    }
}
