package com.example.pantry;

import android.os.Bundle;
import android.widget.RadioGroup;
import android.widget.Switch;

public final class SettingsActivity extends Screen {
    private Reminders reminders;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.settings);
        Switch quantities = findViewById(R.id.show_quantities);
        quantities.setChecked(settings.showQuantities());
        quantities.setOnCheckedChangeListener((view, checked) -> settings.setShowQuantities(checked));
        RadioGroup order = findViewById(R.id.sort_order);
        order.check(settings.byName() ? R.id.by_name : R.id.by_date);
        order.setOnCheckedChangeListener((group, checked) -> settings.setByName(checked == R.id.by_name));
        onTap(R.id.restore_examples, () -> ask(getString(R.string.restore_question), R.string.restore, 0));
        reminders = new Reminders(this, saved);
    }

    @Override
    protected void onSaveInstanceState(Bundle state) {
        super.onSaveInstanceState(state);
        reminders.save(state);
    }

    @Override
    void onConfirmed(long subject) {
        database.restoreExamples();
    }
}
