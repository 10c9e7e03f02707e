package org.example.async;

import android.app.Activity;
import android.app.Dialog;
import android.app.ProgressDialog;
import android.os.AsyncTask;
import android.os.Bundle;
import android.os.Handler;
import android.os.Looper;
import android.widget.TextView;
import android.widget.Toast;

/** Only for the scan. All is safe here but the methods whose names start with "bad". */
public class Guarded extends Activity {
    private final Handler handler = new Handler();
    private final Runnable removed = new Runnable() {
        @Override
        public void run() {
            dialog.show();
            handler.postDelayed(this, 1000);
        }
    };
    private TextView label;
    private Dialog dialog;
    private Dialog closedOnDestroy;
    private Dialog modal;
    private boolean stopped;
    private boolean wanted;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        label = findViewById(android.R.id.title);
        dialog = new Dialog(this);
        closedOnDestroy = new Dialog(this);
        wanted = saved == null;
        modal = ProgressDialog.show(this, "", "Back does not close this");
        later(() -> modal.dismiss());
        later(this::badThoughRotationIsHandled);
        later(this::returnsEarly);
        later(this::checksInTheCaller);
        later(this::checksInACallee);
        later(this::checksAFlag);
        later(this::catches);
        later(() -> closedOnDestroy.dismiss());
        later(() -> getFragmentManager().beginTransaction().commitAllowingStateLoss());
        later(this::badAfterTheCheck);
        later(this::badBehindAnotherCondition);
        handler.postDelayed(removed, 1000);
        handler.post(() -> dialog.show());
        handler.postDelayed(() -> dialog.show(), 0);
        new Thread(() -> label.post(() -> label.setText("posted"))).start();
        new Thread(this::checksItsThread).start();
        new Thread(this::preparesALooper).start();
        new Thread(() -> new TextView(this).setText("in no window")).start();
        new Thread(this::badDespiteTheWrongCheck).start();
        getMainExecutor().execute(() -> label.setText("on the main thread"));
    }

    @Override
    protected void onStop() {
        super.onStop();
        stopped = true;
        handler.removeCallbacks(removed);
    }

    @Override
    protected void onDestroy() {
        super.onDestroy();
        closedOnDestroy.dismiss();
    }

    private void later(Runnable callback) {
        new AsyncTask<Void, Void, Void>() {
            @Override
            protected Void doInBackground(Void... nothing) {
                return null;
            }

            @Override
            protected void onPostExecute(Void nothing) {
                callback.run();
            }
        }.execute();
    }

    private void returnsEarly() {
        if (isFinishing() || isDestroyed()) {
            return;
        }
        dialog.show();
    }

    private void checksInTheCaller() {
        if (!isDestroyed()) {
            show();
        }
    }

    private void show() {
        dialog.show();
    }

    private void checksInACallee() {
        if (isAlive()) {
            dialog.show();
        }
    }

    private boolean isAlive() {
        return !isFinishing() && !isDestroyed();
    }

    private void checksAFlag() {
        if (!stopped) {
            getFragmentManager().beginTransaction().commit();
        }
    }

    private void catches() {
        try {
            dialog.dismiss();
        } catch (IllegalArgumentException gone) {
            dialog = null;
        }
    }

    private void checksItsThread() {
        if (Looper.myLooper() == Looper.getMainLooper()) {
            label.setText("on the main thread");
        }
    }

    private void preparesALooper() {
        Looper.prepare();
        Toast.makeText(this, "It has one", Toast.LENGTH_SHORT).show();
        Looper.loop();
    }

    private void badThoughRotationIsHandled() {
        dialog.dismiss();
    }

    private void badAfterTheCheck() {
        if (!isFinishing()) {
            label.setText("The check ends here");
        }
        dialog.show();
    }

    private void badBehindAnotherCondition() {
        if (wanted) {
            dialog.show();
        }
    }

    private void badDespiteTheWrongCheck() {
        if (!isFinishing()) {
            label.setText("still on the wrong thread");
        }
    }
}
