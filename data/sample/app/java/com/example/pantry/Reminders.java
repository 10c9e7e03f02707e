package com.example.pantry;

import android.os.Bundle;
import android.os.SystemClock;
import android.text.Editable;
import android.text.TextWatcher;
import android.widget.TextView;
import java.util.List;

/**
 * The lower half of the settings screen. Its fields are safe from any user, but not from a test tool that sets their
 * text directly: the crashes that such a tool sees here are false alarms, in both builds.
 */
final class Reminders implements TextWatcher {
    private static final int FIRST_SHOWN = 5;
    private static final int DECEMBER = 11;
    private static final String COUNTED_AT = "counted_at";
    private static final int FRESH_MS = 1_500;

    private static List<Item> counted;

    private final Screen screen;
    private final List<String> months;
    private final TextView month;
    private final boolean isCountFresh;

    Reminders(Screen screen, Bundle saved) {
        this.screen = screen;
        isCountFresh = saved != null && saved.containsKey(COUNTED_AT)
                && SystemClock.elapsedRealtime() - saved.getLong(COUNTED_AT) < FRESH_MS;
        months = List.of(screen.getResources().getStringArray(R.array.months));
        month = screen.text(R.id.month);
        month.addTextChangedListener(this);
        month.setText(months.get(FIRST_SHOWN));
        // The field takes no focus, so nobody can type into it: a tap goes on to the next month.
        screen.onTap(R.id.month, () -> month.setText(months.get((shownMonth() + 1) % months.size())));
        screen.onTap(R.id.check_range, this::checkRange);
    }

    void save(Bundle state) {
        if (counted != null) {
            state.putLong(COUNTED_AT, SystemClock.elapsedRealtime());
        }
    }

    @Override
    public void afterTextChanged(Editable text) {
        String name = months.get(shownMonth());
        screen.text(R.id.stocktaking).setText(name.equals(months.get(DECEMBER))
                ? screen.getString(R.string.year_end, countItems())
                : screen.getString(R.string.stocktaking));
    }

    @Override
    public void beforeTextChanged(CharSequence text, int start, int count, int after) {}

    @Override
    public void onTextChanged(CharSequence text, int start, int before, int count) {}

    private int shownMonth() {
        return months.indexOf(month.getText().toString());
    }

    /** A rotation need not count again. After a process death the time is still there, but the count is not. */
    private int countItems() {
        if (!isCountFresh || (!Bugs.QUICK_RETURN && counted == null)) {
            counted = screen.database.items(false);
        }
        return counted.size();
    }

    /** The keyboard lets only digits into these fields. */
    private void checkRange() {
        String least = screen.text(R.id.least).getText().toString();
        String most = screen.text(R.id.most).getText().toString();
        boolean isSound = !least.isEmpty() && !most.isEmpty() && Integer.parseInt(least) <= Integer.parseInt(most);
        screen.toast(screen.getString(isSound ? R.string.good_range : R.string.bad_range));
    }
}
