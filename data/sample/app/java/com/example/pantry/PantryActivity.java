package com.example.pantry;

import android.content.Intent;
import android.os.Bundle;
import android.view.ContextMenu;
import android.view.Menu;
import android.view.MenuItem;
import android.view.View;
import android.widget.AdapterView.AdapterContextMenuInfo;
import android.widget.ListView;
import android.widget.TextView;

/** The first screen: everything in the pantry. */
public final class PantryActivity extends Screen {
    private static final int EDIT = 1;

    private final Rows<Item> rows = new Rows<>(R.layout.pantry_row, item -> item.id, this::bind);

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.pantry);
        ListView list = findViewById(R.id.items);
        list.setAdapter(rows);
        list.setEmptyView(findViewById(R.id.empty));
        list.setOnItemClickListener((parent, row, position, id) -> open(intentFor(DetailActivity.class, id), -1));
        registerForContextMenu(list);
        onTap(R.id.add_item, () -> open(intentFor(EditActivity.class, Item.NEW), EDIT));
        onTap(R.id.shopping_list, () -> open(ShoppingActivity.class));
        refresh(); // a list that is empty when its state is restored forgets how far it was scrolled
    }

    @Override
    protected void onResume() {
        super.onResume();
        refresh();
    }

    @Override
    public boolean onCreateOptionsMenu(Menu menu) {
        getMenuInflater().inflate(R.menu.pantry, menu);
        return true;
    }

    @Override
    public boolean onOptionsItemSelected(MenuItem choice) {
        switch (choice.getItemId()) {
            case R.id.tools -> open(ToolsActivity.class);
            case R.id.settings -> open(SettingsActivity.class);
            case R.id.about -> open(AboutActivity.class);
            default -> {
                return super.onOptionsItemSelected(choice);
            }
        }
        return true;
    }

    @Override
    public void onCreateContextMenu(ContextMenu menu, View list, ContextMenu.ContextMenuInfo row) {
        if (row != null) {
            getMenuInflater().inflate(R.menu.pantry_row, menu);
        }
    }

    @Override
    public boolean onContextItemSelected(MenuItem choice) {
        Item item = database.item(((AdapterContextMenuInfo) choice.getMenuInfo()).id);
        if (item == null) {
            return false;
        }
        switch (choice.getItemId()) {
            case R.id.edit -> open(intentFor(EditActivity.class, item.id), EDIT);
            case R.id.add_to_list -> addToShoppingList(item);
            case R.id.take_photo -> takePhoto(item);
            case R.id.delete -> askToDelete(item);
        }
        return true;
    }

    @Override
    protected void onActivityResult(int request, int result, Intent data) {
        Item saved = result == RESULT_OK && data != null ? database.item(data.getLongExtra(ITEM_ID, Item.NEW)) : null;
        if (saved != null) {
            toast(getString(R.string.saved, saved.name));
        }
    }

    @Override
    void onConfirmed(long itemId) {
        database.deleteItem(itemId);
        refresh();
    }

    private void askToDelete(Item item) {
        ask(getString(R.string.delete_question, item.name), R.string.delete, item.id);
    }

    private void addToShoppingList(Item item) {
        database.addPurchase(item.name);
        toast(getString(R.string.added_to_list, item.name));
    }

    private void takePhoto(Item item) {
        database.addPhoto(item.name);
        toast(getString(R.string.photo_taken));
    }

    private void refresh() {
        AboutActivity.lastShown = database.items(settings.byName());
        rows.show(AboutActivity.lastShown);
    }

    private void bind(View row, Item item) {
        row.<TextView>findViewById(R.id.name).setText(item.name);
        TextView quantity = row.findViewById(R.id.quantity);
        quantity.setText(getString(R.string.in_stock, item.quantity));
        quantity.setVisibility(settings.showQuantities() ? View.VISIBLE : View.GONE);
    }
}
