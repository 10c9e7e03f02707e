package org.example.async;

import android.app.Activity;
import android.os.Bundle;

public class NeverStarted extends Activity {
    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        new Thread(() -> setTitle("Dead code")).start();
    }
}
