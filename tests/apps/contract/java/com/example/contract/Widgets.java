package com.example.contract;

import android.text.InputFilter;
import android.text.InputType;
import android.view.View;
import android.view.inputmethod.EditorInfo;
import android.widget.CheckBox;
import android.widget.EditText;
import android.widget.NumberPicker;
import android.widget.SeekBar;

public class Widgets extends Page {
  private int taps;

  @Override
  void fill() {
    button("Press", () -> say("taps " + ++taps)).setOnLongClickListener(view -> {
      say("held");
      return true;
    });
    button("Hidden", () -> {}).setVisibility(View.GONE);
    button("Disabled", () -> say("pressed")).setEnabled(false);
    EditText name = field("name", InputType.TYPE_CLASS_TEXT);
    name.setId(1);
    name.setImeOptions(EditorInfo.IME_ACTION_SEARCH);
    name.setOnEditorActionListener((view, action, event) -> {
      say(event == null && action == EditorInfo.IME_ACTION_SEARCH ? "search " + view.getText() : "enter");
      return true;
    });
    field("digits", InputType.TYPE_CLASS_NUMBER).setFilters(new InputFilter[] {new InputFilter.LengthFilter(3)});
    field("secret", InputType.TYPE_CLASS_TEXT | InputType.TYPE_TEXT_VARIATION_PASSWORD);
    field("locked", InputType.TYPE_CLASS_TEXT).setFocusable(false);
    add(new CheckBox(this), "box");
    add(new SeekBar(this), "bar").setOnSeekBarChangeListener(new SeekBar.OnSeekBarChangeListener() {
      @Override
      public void onProgressChanged(SeekBar bar, int progress, boolean fromUser) {
        say(progress);
      }

      @Override
      public void onStartTrackingTouch(SeekBar bar) {}

      @Override
      public void onStopTrackingTouch(SeekBar bar) {}
    });
    NumberPicker picker = add(new NumberPicker(this), "picker");
    picker.setMaxValue(20);
    picker.setValue(10);
    picker.setOnValueChangedListener((view, before, after) -> say("number " + after));
  }

  private EditText field(String name, int inputType) {
    EditText field = add(new EditText(this), name);
    field.setHint("your " + name);
    field.setInputType(inputType);
    return field;
  }
}
