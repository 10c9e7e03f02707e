package org.example.async;

import android.app.Activity;
import android.app.DialogFragment;
import android.app.ProgressDialog;
import android.content.Intent;
import android.os.AsyncTask;
import android.os.Bundle;
import android.os.Environment;
import android.view.View;
import android.widget.ArrayAdapter;
import android.widget.EditText;
import android.widget.Spinner;
import android.widget.Toast;

/** Errors that a device can be made to show. Each needs something else of the test. */
public class Main extends Activity implements View.OnClickListener {
    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.main);
        this.<Spinner>findViewById(R.id.format).setAdapter(
                new ArrayAdapter<>(this, android.R.layout.simple_list_item_1, new String[] {"Text", "Table", "Image"}));
        for (int id : new int[] {R.id.unlock, R.id.sync, R.id.remind, R.id.next, R.id.idle, R.id.export}) {
            findViewById(id).setOnClickListener(this);
        }
    }

    @Override
    public void onClick(View view) {
        switch (view.getId()) {
            case R.id.unlock -> {
                if (this.<EditText>findViewById(R.id.word).getText().toString().equals("sesame")) {
                    new Thread(this::badAfterTheWord).start();
                }
            }
            case R.id.sync -> new Thread(this::badWithoutACard).start();
            case R.id.remind -> view.postDelayed(this::badAfterADelay, 800);
            case R.id.next -> startActivity(new Intent(this, Second.class));
            case R.id.idle -> new Thread(this::badButNeverShown).start();
            case R.id.export -> new Thread(this::badInAnotherFormat).start();
        }
    }

    public void search(View view) {
        ProgressDialog dialog = ProgressDialog.show(this, "", "Searching");
        new AsyncTask<Void, Void, String>() {
            @Override
            protected String doInBackground(Void... nothing) {
                if (isDestroyed()) return null; // so a hold at the start would hide the bug
                return "found";
            }

            @Override
            protected void onPostExecute(String result) {
                if (result != null) badAfterRotation(dialog);
            }
        }.execute();
    }

    public void save(View view) {
        ProgressDialog dialog = ProgressDialog.show(this, "", "Saving");
        new Thread(() -> badOffTheMainThread(dialog)).start();
    }

    private void badOffTheMainThread(ProgressDialog dialog) {
        dialog.dismiss();
    }

    private void badAfterRotation(ProgressDialog dialog) {
        dialog.dismiss();
    }

    private void badAfterTheWord() {
        Toast.makeText(this, "Open", Toast.LENGTH_SHORT).show();
    }

    private void badWithoutACard() {
        if (!Environment.getExternalStorageState().equals(Environment.MEDIA_MOUNTED)) {
            Toast.makeText(this, "No card", Toast.LENGTH_SHORT).show();
        }
    }

    private void badInAnotherFormat() {
        if (this.<Spinner>findViewById(R.id.format).getSelectedItemPosition() > 0) {
            Toast.makeText(this, "Not supported", Toast.LENGTH_SHORT).show();
        }
    }

    private void badAfterADelay() {
        new DialogFragment().show(getFragmentManager(), "reminder");
    }

    private void badButNeverShown() {
        if (getPackageName().isEmpty()) {
            Toast.makeText(this, "Nameless", Toast.LENGTH_SHORT).show();
        }
    }
}
