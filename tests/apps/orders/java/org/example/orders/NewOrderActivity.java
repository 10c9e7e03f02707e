package org.example.orders;

import android.os.Bundle;
import android.view.View;

public class NewOrderActivity extends Screen {
    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.new_order);
        findViewById(R.id.send).setOnClickListener(this::send);
    }

    private void send(View button) {
        if (textOf(R.id.title).trim().isEmpty()) return;
        button.setEnabled(!isFixed()); // Planted: it can be tapped again.
        Api.call(this, "/orders", Api.with("title", textOf(R.id.title)), (status, json) -> {
            button.setEnabled(true);
            if (status == 201 || status == 429 && !isFixed()) finish(); // Planted: the order is dropped.
            else say("Could not send the order");
        });
    }
}
