package com.example.pantry;

import android.os.Bundle;
import android.view.View;
import android.widget.ListView;
import android.widget.TextView;

/** The photos of items, the newest first. A tap on a picture deletes it. This is figure 1 of Genie's paper. */
public final class DiaryActivity extends Screen {
    private final Rows<Photo> rows = new Rows<>(R.layout.photo_row, photo -> photo.id, this::bind);

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.list);
        this.<ListView>findViewById(R.id.rows).setAdapter(rows);
        rows.show(database.photos());
    }

    @Override
    void onConfirmed(long id) {
        database.deletePicture(Bugs.WRONG_PHOTO ? rows.getItemId(0) : id);
        rows.show(database.photos());
    }

    private void bind(View row, Photo photo) {
        row.<TextView>findViewById(R.id.name).setText(photo.name);
        View picture = row.findViewById(R.id.picture);
        picture.setVisibility(photo.hasPicture ? View.VISIBLE : View.GONE);
        picture.setOnClickListener(view -> ask(getString(R.string.photo_question), R.string.delete, photo.id));
    }
}
