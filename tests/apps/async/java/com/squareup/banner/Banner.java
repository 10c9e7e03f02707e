package com.squareup.banner;

import android.view.View;

/** Its package makes it a library. */
public final class Banner {
    public static void flash(View view) {
        new Thread(view::invalidate).start();
    }

    public static void write(String text) {}
}
