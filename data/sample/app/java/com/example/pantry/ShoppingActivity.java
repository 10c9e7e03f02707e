package com.example.pantry;

import android.os.Bundle;
import android.view.View;
import android.widget.CheckedTextView;
import android.widget.ListView;
import java.util.List;

/** The shopping list. A tap on a line ticks it off. */
public final class ShoppingActivity extends Screen {
    private final Rows<Purchase> rows = new Rows<>(R.layout.shopping_row, purchase -> purchase.id, this::bind);

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.shopping);
        ListView list = findViewById(R.id.purchases);
        list.setAdapter(rows);
        list.setEmptyView(findViewById(R.id.empty));
        list.setOnItemClickListener((parent, row, position, id) -> toggle(id));
        onTap(R.id.add, this::add);
        onTap(R.id.clear_list, () -> {
            if (!Regressions.DEAD_BUTTON) {
                ask(getString(R.string.clear_question), R.string.clear, 0);
            }
        });
        onTap(R.id.send, () -> open(ChooserActivity.class));
        onTap(R.id.check_progress, () -> new Thread(this::measureProgress, "progress").start());
        refresh();
    }

    @Override
    void onConfirmed(long subject) {
        database.clearPurchases();
        refresh();
    }

    private void add() {
        String name = text(R.id.to_buy).getText().toString().trim();
        if (name.isEmpty()) {
            toast(getString(R.string.missing_name));
            return;
        }
        if (Bugs.FORGOTTEN_TICKS) {
            List<Purchase> kept = database.purchases();
            database.clearPurchases();
            kept.forEach(purchase -> database.addPurchase(purchase.name));
        }
        database.addPurchase(name);
        text(R.id.to_buy).setText("");
        refresh();
    }

    private void toggle(long id) {
        database.toggleBought(id);
        refresh();
    }

    /** Runs on a background thread. */
    private void measureProgress() {
        int percent = percentBought(database.purchases());
        runOnUiThread(() -> {
            if (!isFinishing() && !isDestroyed()) {
                tell(getString(R.string.progress, percent));
            }
        });
    }

    private static int percentBought(List<Purchase> purchases) {
        if (!Bugs.PROGRESS_OF_NOTHING && purchases.isEmpty()) {
            return 100;
        }
        int bought = 0;
        for (Purchase purchase : purchases) {
            bought += purchase.bought ? 1 : 0;
        }
        return 100 * bought / purchases.size();
    }

    private void refresh() {
        rows.show(database.purchases());
    }

    private void bind(View row, Purchase purchase) {
        CheckedTextView line = (CheckedTextView) row;
        line.setText(purchase.name);
        line.setChecked(purchase.bought);
    }
}
