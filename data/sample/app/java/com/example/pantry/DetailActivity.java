package com.example.pantry;

import android.os.Bundle;
import android.view.Menu;
import android.view.MenuItem;
import java.util.List;

/** One item at a time, with buttons that leaf through the pantry. */
public final class DetailActivity extends Screen {
    private List<Item> items;
    private int position;
    private long shownId;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.detail);
        shownId = saved != null ? saved.getLong(ITEM_ID) : getIntent().getLongExtra(ITEM_ID, Item.NEW);
        onTap(R.id.use_one, () -> changeQuantity(-1));
        onTap(R.id.add_one, () -> changeQuantity(1));
        onTap(R.id.previous, () -> showNearest(position - 1));
        onTap(R.id.next, () -> showNearest(position + 1));
    }

    @Override
    protected void onResume() {
        super.onResume();
        refresh();
    }

    @Override
    protected void onSaveInstanceState(Bundle state) {
        super.onSaveInstanceState(state);
        state.putLong(ITEM_ID, shownId);
    }

    @Override
    public boolean onCreateOptionsMenu(Menu menu) {
        getMenuInflater().inflate(R.menu.detail, menu);
        return true;
    }

    @Override
    public boolean onOptionsItemSelected(MenuItem choice) {
        Item item = database.item(shownId);
        if (item != null && choice.getItemId() == R.id.edit) {
            open(intentFor(EditActivity.class, item.id), -1);
        } else if (item != null && choice.getItemId() == R.id.delete) {
            ask(getString(R.string.delete_question, item.name), R.string.delete, item.id);
        } else {
            return super.onOptionsItemSelected(choice);
        }
        return true;
    }

    @Override
    void onConfirmed(long itemId) {
        database.deleteItem(itemId);
        items = database.items(settings.byName());
        if (Bugs.STALE_POSITION) {
            showItem(position);
        } else {
            showNearest(position);
        }
    }

    private void changeQuantity(int change) {
        Item item = items.get(position);
        database.save(new Item(item.id, item.name, item.quantity + change, item.notes));
        refresh();
    }

    /** Finds the item again by its id, because a new name can move it. */
    private void refresh() {
        items = database.items(settings.byName());
        for (int index = 0; index < items.size(); index++) {
            if (items.get(index).id == shownId) {
                showItem(index);
                return;
            }
        }
        finish();
    }

    private void showNearest(int index) {
        if (items.isEmpty()) {
            finish();
        } else {
            showItem(Math.max(0, Math.min(index, items.size() - 1)));
        }
    }

    private void showItem(int index) {
        Item item = items.get(index);
        position = index;
        shownId = item.id;
        text(R.id.name).setText(item.name);
        text(R.id.quantity).setText(getString(R.string.in_stock, item.quantity));
        text(R.id.notes).setText(item.notes);
        findViewById(R.id.use_one).setEnabled(item.quantity > 0);
        findViewById(R.id.add_one).setEnabled(item.quantity < Item.MAX_QUANTITY);
        findViewById(R.id.previous).setEnabled(index > 0);
        findViewById(R.id.next).setEnabled(index < items.size() - 1);
    }
}
