package com.example.pantry;

import android.content.Context;
import android.content.SharedPreferences;

/** What the user chose on the settings screen, and when each recipe was last opened. */
final class Settings {
    private static final String BY_NAME = "by_name";
    private static final String SHOW_QUANTITIES = "show_quantities";
    private static final String OPENED = "opened_";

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

    long opened(long recipe) {
        return stored.getLong(OPENED + recipe, 0);
    }

    void setOpened(long recipe) {
        stored.edit().putLong(OPENED + recipe, System.currentTimeMillis()).commit();
    }
}
