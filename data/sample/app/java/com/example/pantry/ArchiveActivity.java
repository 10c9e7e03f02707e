package com.example.pantry;

import android.content.Intent;
import android.net.Uri;
import android.os.Bundle;
import android.widget.ListView;
import android.widget.TextView;
import java.util.List;

/** A zip file with a folder for each month so far, or one of those folders. This is figure 2 of Odin's paper. */
public final class ArchiveActivity extends Screen {
    private static final int[] FILES = {4, 2, 7, 3, 0, 5, 2, 6};
    private static final int ROOT = -1;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        List<String> folders = List.of(getResources().getStringArray(R.array.months)).subList(0, FILES.length);
        int folder = (int) getIntent().getLongExtra(ITEM_ID, ROOT);
        if (folder != ROOT) {
            setContentView(R.layout.message);
            setTitle(folders.get(folder));
            text(R.id.message).setText(getString(R.string.files, FILES[folder]));
            return;
        }
        setContentView(R.layout.list);
        Rows<String> rows = new Rows<>(R.layout.file_row, folders::indexOf, (row, name) -> ((TextView) row).setText(name));
        rows.show(folders);
        ListView list = findViewById(R.id.rows);
        list.setAdapter(rows);
        list.setOnItemClickListener((parent, row, position, id) -> openEntry(position));
    }

    private void openEntry(int entry) {
        if (Bugs.FOLDER_AS_APP && FILES[entry] == 0) { // it takes an entry with nothing below it for a file
            Uri file = Uri.parse("content://com.example.pantry/cookbook/" + entry);
            open(new Intent(Intent.ACTION_VIEW).setDataAndType(file, "application/vnd.android.package-archive"), -1);
        } else {
            open(intentFor(ArchiveActivity.class, entry), -1);
        }
    }
}
