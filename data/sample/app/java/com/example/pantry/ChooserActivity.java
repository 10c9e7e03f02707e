package com.example.pantry;

import android.os.Bundle;
import java.util.List;

/** Offers the apps that can send the shopping list. There are none. This is section 3 of AppDoctor's paper. */
public final class ChooserActivity extends Screen {
    private final List<String> messengers = Bugs.EMPTY_CHOOSER ? null : List.of();

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.message);
        text(R.id.message).setText(R.string.no_messenger);
    }

    /** An app may have been installed meanwhile. */
    @Override
    protected void onRestart() {
        super.onRestart();
        if (!messengers.isEmpty()) {
            text(R.id.message).setText(messengers.get(0));
        }
    }
}
