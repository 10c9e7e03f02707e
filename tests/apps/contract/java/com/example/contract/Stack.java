package com.example.contract;

import android.content.Intent;
import android.view.ContextThemeWrapper;

/** Starts activities that differ only in their manifest entries. */
public class Stack extends Page {
  public static class Plain extends Stack {}

  public static class Top extends Stack {}

  public static class Single extends Stack {}

  public static class Glass extends Stack {}

  public static class Upright extends Stack {}

  public static class Flexible extends Stack {
    @Override
    void fill() {
      getTheme().applyStyle(R.style.Marked, true);
      // Dialogs and menus wrap their activity like this.
      button("Wrap", () ->
          say(new ContextThemeWrapper(this, 0).obtainStyledAttributes(new int[] {R.attr.mark}).getString(0)));
    }
  }

  public static class Undeclared extends Stack {}

  @Override
  void fill() {
    if (getIntent().getData() != null) say(getIntent().getData());
    link(Plain.class);
    link(Top.class);
    link(Single.class);
    link(Glass.class);
    link(Upright.class);
    link(Flexible.class);
    link(Undeclared.class);
    button("Ask", () -> startActivityForResult(new Intent(this, Plain.class), 7));
    button("Answer", () -> {
      setResult(RESULT_OK, new Intent().putExtra("answer", "yes"));
      finish();
    });
    button("Clear top", () -> startActivity(new Intent(this, Stack.class).addFlags(Intent.FLAG_ACTIVITY_CLEAR_TOP)));
    button("Clear task", () -> startActivity(
        new Intent(this, Plain.class).addFlags(Intent.FLAG_ACTIVITY_NEW_TASK | Intent.FLAG_ACTIVITY_CLEAR_TASK)));
  }

  @Override
  protected void onActivityResult(int request, int result, Intent data) {
    say(request + " " + (result == RESULT_OK ? data.getStringExtra("answer") : "cancelled"));
  }
}
