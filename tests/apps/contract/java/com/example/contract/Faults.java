package com.example.contract;

import android.app.AlertDialog;
import android.os.Handler;
import android.os.SystemClock;
import android.util.Log;
import android.widget.TextView;

public class Faults extends Page {
  @Override
  void fill() {
    button("Throw", this::fail);
    button("Throw behind", () -> new Thread(this::fail, "worker").start());
    button("Swallow", () -> {
      Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> System.exit(1));
      fail();
    });
    button("Wrong thread", () -> new Thread(() -> column.addView(new TextView(this))).start());
    button("Redraw behind", () -> new Thread(() -> {
      column.invalidate();
      runOnUiThread(() -> say("redrawn"));
    }).start());
    button("Dead window", () -> {
      finish();
      new Handler().postDelayed(() -> new AlertDialog.Builder(this).setMessage("late").show(), 900);
    });
    button("Block", () -> SystemClock.sleep(60_000));
    button("Chatter", () -> {
      for (int i = 0; i < 3000; i++) Log.v("Faults", "line " + i);
      System.out.println("printed \u00e9");
      Log.w("Faults", "caught", new IllegalArgumentException("harmless"));
      new IllegalArgumentException("printed").printStackTrace();
    });
    button("Exit", () -> System.exit(0));
  }

  private void fail() {
    Log.d("Faults", "about to fail");
    throw new IllegalStateException("planted");
  }
}
