package com.example.pantry;

import android.content.Context;
import android.content.SharedPreferences;

/** What the user chose on the settings screen. */
final class Settings {
    private static final String BY_NAME = "by_name";
    private static final String SHOW_QUANTITIES = "show_quantities";

    private final SharedPreferences stored;

    Settings(Context context) {
        stored = context.getSharedPreferences("settings", Context.MODE_PRIVATE);
    }

    boolean byName() {
        return stored.getBoolean(BY_NAME, false);
    }

    void setByName(boolean value) {
        stored.edit().putBoolean(BY_NAME, value).commit();
    }

    boolean showQuantities() {
        return stored.getBoolean(SHOW_QUANTITIES, true);
    }

    void setShowQuantities(boolean value) {
        stored.edit().putBoolean(SHOW_QUANTITIES, value).commit();
    }
}
