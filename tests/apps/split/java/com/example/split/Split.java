package com.example.split;

import android.app.Activity;
import android.os.Bundle;
import android.widget.TextView;

/** Shows a string that a density split overrides. */
public class Split extends Activity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    TextView text = new TextView(this);
    text.setText(R.string.source);
    setContentView(text);
  }
}
