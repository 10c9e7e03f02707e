package org.example.orders;

import android.app.AlertDialog;
import android.os.Bundle;
import org.json.JSONObject;

public class OrderActivity extends Screen {
    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.order);
        Api.call(this, "/orders/" + getIntent().getIntExtra("id", 0), null, this::show);
    }

    private void show(int status, JSONObject json) {
        if (isDestroyed() && isFixed()) return; // Planted: the dialog needs a window that is gone.
        say(status == 200 ? json.optString("title") : "Could not load the order");
        if (status == 200) new AlertDialog.Builder(this).setMessage("On its way").setPositiveButton("OK", null).show();
    }
}
