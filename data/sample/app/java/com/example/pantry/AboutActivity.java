package com.example.pantry;

import android.os.Bundle;

public final class AboutActivity extends Screen {
    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.about);
    }
}
