package org.example.orders;

import android.content.Intent;
import android.os.Bundle;
import android.view.View;
import android.widget.ArrayAdapter;
import android.widget.ListView;
import org.json.JSONArray;
import org.json.JSONObject;

public class ListActivity extends Screen {
    private JSONArray orders = new JSONArray();

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.list);
        findViewById(R.id.add).setOnClickListener(button -> startActivity(new Intent(this, NewOrderActivity.class)));
        findViewById(R.id.refresh).setOnClickListener(button -> load());
        this.<ListView>findViewById(R.id.orders).setOnItemClickListener((list, row, position, id) -> startActivity(
                new Intent(this, OrderActivity.class).putExtra("id", orders.optJSONObject(position).optInt("id"))));
    }

    @Override
    protected void onResume() {
        super.onResume();
        load();
    }

    private void load() {
        findViewById(R.id.loading).setVisibility(View.VISIBLE);
        Api.call(this, "/orders", null, this::show);
    }

    private void show(int status, JSONObject json) {
        if (status == 0 && !isFixed()) return; // Planted: the spinner stays.
        findViewById(R.id.loading).setVisibility(View.GONE);
        if (status >= 500 && !isFixed()) say(json.optJSONObject("error").optString("message")); // Planted: no such field.
        JSONArray listed = json.optJSONArray("orders");
        if (listed == null) {
            say("Could not load the orders");
            return;
        }
        orders = listed;
        ArrayAdapter<String> rows = new ArrayAdapter<>(this, android.R.layout.simple_list_item_1);
        for (int i = 0; i < orders.length(); i++) rows.add(orders.optJSONObject(i).optString("title"));
        this.<ListView>findViewById(R.id.orders).setAdapter(rows);
        say("Signed in with " + Api.account(this).getString("token", ""));
    }
}
