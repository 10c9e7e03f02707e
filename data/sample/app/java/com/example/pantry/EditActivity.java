package com.example.pantry;

import android.content.Intent;
import android.os.Bundle;

/** Makes or changes an item. Its result holds the item's id. */
public final class EditActivity extends Screen {
    private static final int INVALID = -1;

    private long itemId;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.edit);
        itemId = getIntent().getLongExtra(ITEM_ID, Item.NEW);
        setTitle(itemId == Item.NEW ? R.string.new_item : R.string.edit_item);
        if (saved == null) {
            Item item = database.item(itemId);
            fill(item != null ? item : new Item(Item.NEW, "", 1, ""));
        }
        text(R.id.notes).setSaveEnabled(!Bugs.FORGOTTEN_NOTES);
        onTap(R.id.save, this::save);
        onTap(R.id.cancel, this::finish);
    }

    private void fill(Item item) {
        text(R.id.name).setText(item.name);
        text(R.id.quantity).setText(String.valueOf(item.quantity));
        text(R.id.notes).setText(item.notes);
    }

    private void save() {
        String name = typed(R.id.name);
        int quantity = readQuantity();
        if (name.isEmpty()) {
            text(R.id.problem).setText(R.string.missing_name);
        } else if (quantity < 0 || quantity > Item.MAX_QUANTITY) {
            text(R.id.problem).setText(getString(R.string.bad_quantity, Item.MAX_QUANTITY));
        } else {
            long id = database.save(new Item(itemId, name, quantity, typed(R.id.notes)));
            setResult(RESULT_OK, new Intent().putExtra(ITEM_ID, id));
            finish();
        }
    }

    private int readQuantity() {
        String digits = typed(R.id.quantity);
        if (!Bugs.UNCHECKED_QUANTITY && !digits.matches("[0-9]{1,9}")) {
            return INVALID;
        }
        return Integer.parseInt(digits);
    }

    private String typed(int field) {
        return text(field).getText().toString().trim();
    }
}
