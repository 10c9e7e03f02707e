package com.example.contract;

import android.widget.ArrayAdapter;
import android.widget.ListView;
import android.widget.Spinner;

public class Rows extends Page {
  @Override
  void fill() {
    Spinner spinner = add(new Spinner(this), "spinner");
    spinner.setAdapter(numbered("choice", 5));
    ListView list = add(new ListView(this), "list");
    list.setAdapter(numbered("row", 100));
    list.setOnItemClickListener((parent, row, position, id) -> say("tapped " + position));
    list.setOnItemLongClickListener((parent, row, position, id) -> {
      say("held " + position);
      return true;
    });
  }

  private ArrayAdapter<String> numbered(String name, int count) {
    ArrayAdapter<String> adapter = new ArrayAdapter<>(this, android.R.layout.simple_list_item_1);
    for (int i = 0; i < count; i++) adapter.add(name + " " + i);
    return adapter;
  }
}
