package com.example.pantry;

import android.app.ProgressDialog;
import android.os.AsyncTask;
import android.os.Bundle;
import android.widget.TextView;
import android.widget.Toast;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Questions about the whole pantry. Each is answered in the background. It also leads to the files and photos. */
@SuppressWarnings("deprecation") // many apps still use AsyncTask and ProgressDialog
public final class ToolsActivity extends Screen {
    private static final Executor POOL = Executors.newSingleThreadExecutor();

    private TextView count;
    private ProgressDialog progress;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.tools);
        count = text(R.id.count);
        onTap(R.id.count_stock, () -> new Thread(this::countStock).start());
        onTap(R.id.find_scarcest, () -> POOL.execute(this::findScarcest));
        onTap(R.id.inspect, () -> new Inspection().execute());
        onTap(R.id.recipes, () -> open(RecipesActivity.class));
        onTap(R.id.cookbook, () -> open(ArchiveActivity.class));
        onTap(R.id.diary, () -> open(DiaryActivity.class));
    }

    @Override
    protected void onDestroy() {
        if (!Bugs.LEAKED_PROGRESS && progress != null) {
            progress.dismiss();
        }
        super.onDestroy();
    }

    private void countStock() {
        int kinds = database.items(true).size();
        if (Bugs.COUNT_FROM_THREAD) {
            showCount(kinds);
        } else {
            runOnUiThread(() -> showCount(kinds));
        }
    }

    private void showCount(int kinds) {
        count.setText(getString(R.string.counted, kinds));
    }

    private void findScarcest() {
        Item scarcest = null;
        for (Item item : database.items(true)) {
            if (scarcest == null || item.quantity < scarcest.quantity) {
                scarcest = item;
            }
        }
        String message = getString(R.string.scarcest, scarcest == null ? "-" : scarcest.name);
        if (Bugs.TOAST_FROM_POOL) {
            announce(message);
        } else {
            runOnUiThread(() -> announce(message));
        }
    }

    private void announce(String message) {
        Toast.makeText(this, message, Toast.LENGTH_SHORT).show();
    }

    /** This is figure 2 of APEChecker's paper. */
    private final class Inspection extends AsyncTask<Void, Void, Integer> {
        @Override
        protected void onPreExecute() {
            if (progress == null) {
                progress = new ProgressDialog(ToolsActivity.this);
                progress.setMessage(getString(R.string.inspect));
            }
            progress.show();
        }

        @Override
        protected Integer doInBackground(Void... nothing) {
            int runOut = 0;
            for (Item item : database.items(true)) {
                runOut += item.quantity == 0 ? 1 : 0;
            }
            return runOut;
        }

        @Override
        protected void onPostExecute(Integer runOut) {
            if (Bugs.LEAKED_PROGRESS || !isDestroyed()) {
                progress.dismiss();
                tell(getString(R.string.run_out, runOut));
            }
        }
    }
}
