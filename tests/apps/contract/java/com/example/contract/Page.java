package com.example.contract;

import android.app.Activity;
import android.content.Intent;
import android.content.res.Configuration;
import android.os.Bundle;
import android.text.TextUtils;
import android.view.View;
import android.widget.Button;
import android.widget.GridLayout;
import android.widget.LinearLayout;
import android.widget.TextView;
import java.util.ArrayList;
import java.util.List;

/** A screen of buttons. It shows "status", and in "journal" the lifecycle callbacks since the last button press. */
public abstract class Page extends Activity {
  private static final List<String> events = new ArrayList<>();
  private static final List<Page> open = new ArrayList<>();

  LinearLayout column;
  private GridLayout buttons;
  private TextView status;
  private TextView journal;

  abstract void fill();

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    column.setFocusableInTouchMode(true);
    status = add(new TextView(this), "status");
    status.setMaxLines(1);
    journal = add(new TextView(this), "journal");
    journal.setLines(1);
    buttons = add(new GridLayout(this), null);
    buttons.setColumnCount(3);
    setContentView(column);
    open.add(this);
    note(state == null ? "create" : "recreate");
    fill();
  }

  <T extends View> T add(T view, String description) {
    view.setContentDescription(description);
    column.addView(view);
    return view;
  }

  Button button(String label, Runnable action) {
    Button button = new Button(this);
    button.setAllCaps(false);
    button.setText(label);
    button.setOnClickListener(view -> {
      events.clear();
      action.run();
    });
    buttons.addView(button);
    return button;
  }

  void link(Class<? extends Page> page) {
    button(page.getSimpleName(), () -> startActivity(new Intent(this, page)));
  }

  void say(Object text) {
    status.setText(String.valueOf(text));
  }

  void note(String event) {
    events.add(getClass().getSimpleName() + "." + event);
    for (Page page : open) page.journal.setText(TextUtils.join(" ", events));
  }

  @Override
  protected void onStart() {
    super.onStart();
    note("start");
  }

  @Override
  protected void onResume() {
    super.onResume();
    note("resume");
  }

  @Override
  protected void onPause() {
    super.onPause();
    note("pause");
  }

  @Override
  protected void onStop() {
    super.onStop();
    note("stop");
  }

  @Override
  protected void onDestroy() {
    super.onDestroy();
    open.remove(this);
    note("destroy");
  }

  @Override
  protected void onNewIntent(Intent intent) {
    note("intent");
  }

  @Override
  public void onConfigurationChanged(Configuration configuration) {
    super.onConfigurationChanged(configuration);
    note("configure");
  }

  @Override
  public void onTrimMemory(int level) {
    if (level == TRIM_MEMORY_RUNNING_CRITICAL) say("trimmed");
  }
}
