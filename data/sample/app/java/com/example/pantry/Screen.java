package com.example.pantry;

import android.app.Activity;
import android.app.FragmentManager;
import android.content.Intent;
import android.os.Bundle;
import android.view.MenuItem;
import android.widget.TextView;
import android.widget.Toast;

/** What every activity shares. It opens screens and dialogs in a way that a double tap cannot do twice. */
abstract class Screen extends Activity {
    static final String ITEM_ID = "item_id";
    private static final String DIALOG = "dialog";

    Database database;
    Settings settings;
    private boolean inFront;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        database = Database.of(this);
        settings = new Settings(this);
    }

    @Override
    public void setContentView(int page) {
        super.setContentView(R.layout.screen);
        getLayoutInflater().inflate(page, findViewById(R.id.body));
        setActionBar(findViewById(R.id.toolbar));
        getActionBar().setDisplayHomeAsUpEnabled(!(this instanceof PantryActivity));
    }

    @Override
    protected void onPostResume() {
        super.onPostResume();
        inFront = true;
    }

    @Override
    protected void onPause() {
        inFront = false;
        super.onPause();
    }

    @Override
    public boolean onOptionsItemSelected(MenuItem choice) {
        if (choice.getItemId() != android.R.id.home) {
            return super.onOptionsItemSelected(choice);
        }
        finish();
        return true;
    }

    /** The user agreed to what {@link #ask} asked. A double tap can report that twice. */
    void onConfirmed(long subject) {}

    void open(Class<? extends Screen> screen) {
        open(new Intent(this, screen), -1);
    }

    void open(Intent intent, int request) {
        if (isFree()) {
            inFront = false;
            startActivityForResult(intent, request);
        }
    }

    Intent intentFor(Class<? extends Screen> screen, long itemId) {
        return new Intent(this, screen).putExtra(ITEM_ID, itemId);
    }

    void ask(String question, int agree, long subject) {
        show(Prompt.question(question, agree, subject));
    }

    void tell(String message) {
        show(Prompt.message(message));
    }

    void toast(String message) {
        Toast.makeText(this, message, Toast.LENGTH_SHORT).show();
    }

    void onTap(int id, Runnable action) {
        findViewById(id).setOnClickListener(view -> {
            if (!isFinishing()) {
                action.run();
            }
        });
    }

    TextView text(int id) {
        return findViewById(id);
    }

    private void show(Prompt prompt) {
        if (isFree()) {
            prompt.show(getFragmentManager(), DIALOG);
        }
    }

    private boolean isFree() {
        if (!inFront || isFinishing()) {
            return false;
        }
        FragmentManager fragments = getFragmentManager();
        fragments.executePendingTransactions();
        return fragments.findFragmentByTag(DIALOG) == null;
    }
}
