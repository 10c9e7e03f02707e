package org.example.handlers;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import android.view.View;
import android.widget.AdapterView;
import android.widget.ArrayAdapter;
import android.widget.Button;
import android.widget.Spinner;
import android.widget.Toast;
import androidx.swiperefreshlayout.widget.SwipeRefreshLayout;

/** Starts faulty work from a choice, from a pull down, and from another app's result. */
public class Main extends Activity implements AdapterView.OnItemSelectedListener, SwipeRefreshLayout.OnRefreshListener {
    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        SwipeRefreshLayout page = new SwipeRefreshLayout(this);
        page.setOnRefreshListener(this);
        Button pick = new Button(this);
        pick.setText("Pick");
        pick.setOnClickListener(new View.OnClickListener() {
            @Override
            public void onClick(View view) {
                startActivityForResult(new Intent(Intent.ACTION_GET_CONTENT).setType("image/*"), 1);
            }
        });
        Spinner order = new Spinner(this);
        order.setAdapter(new ArrayAdapter<>(this, android.R.layout.simple_list_item_1, new String[] {"Newest", "Oldest"}));
        order.setOnItemSelectedListener(this);
        page.addView(pick);
        page.addView(order);
        setContentView(page);
    }

    @Override
    public void onItemSelected(AdapterView<?> list, View row, int position, long id) {
        if (position > 0) new Thread(this::badAfterSelecting).start();
    }

    @Override
    public void onNothingSelected(AdapterView<?> list) {}

    @Override
    public void onRefresh() {
        new Thread(this::badAfterRefreshing).start();
    }

    @Override
    protected void onActivityResult(int request, int result, Intent data) {
        if (result == RESULT_OK) new Thread(this::badAfterPicking).start();
    }

    private void badAfterSelecting() {
        Toast.makeText(this, "Sorted", Toast.LENGTH_SHORT).show();
    }

    private void badAfterRefreshing() {
        Toast.makeText(this, "Refreshed", Toast.LENGTH_SHORT).show();
    }

    private void badAfterPicking() {
        Toast.makeText(this, "Picked", Toast.LENGTH_SHORT).show();
    }
}
