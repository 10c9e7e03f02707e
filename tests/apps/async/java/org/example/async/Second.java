package org.example.async;

import android.app.Activity;
import android.app.AlertDialog;
import android.os.Bundle;
import android.os.Handler;
import java.util.concurrent.Executors;

public class Second extends Activity {
    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        Handler main = new Handler();
        Executors.newSingleThreadExecutor().execute(() -> main.post(this::badAfterBack));
    }

    private void badAfterBack() {
        new AlertDialog.Builder(this).setMessage("Loaded").show();
    }
}
