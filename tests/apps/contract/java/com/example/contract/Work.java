package com.example.contract;

import android.content.AsyncQueryHandler;
import android.database.Cursor;
import android.os.AsyncTask;
import android.os.Handler;
import android.os.HandlerThread;
import android.os.SystemClock;
import android.provider.Settings;
import java.util.Date;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Each button reports "done" from a different kind of background work. */
public class Work extends Page {
  private static final int DELAY_MS = 3_000;

  final class Task extends AsyncTask<Void, Void, Void> {
    @Override
    protected Void doInBackground(Void... nothing) {
      return null;
    }

    @Override
    protected void onPostExecute(Void nothing) {
      say(isDestroyed() ? "too late" : "done");
      note("result");
    }
  }

  @Override
  void fill() {
    Runnable done = () -> runOnUiThread(() -> say("done"));
    button("Task", () -> new Task().execute());
    button("Join", () -> say(CompletableFuture.supplyAsync(() -> "done", Executors.newCachedThreadPool()).join()));
    button("Post", () -> new Handler().postDelayed(done, DELAY_MS));
    button("Sleep", () -> new Thread(() -> {
      SystemClock.sleep(DELAY_MS);
      done.run();
    }).start());
    button("Schedule", () -> Executors.newScheduledThreadPool(1).schedule(done, DELAY_MS, TimeUnit.MILLISECONDS));
    button("Looper", () -> {
      HandlerThread thread = new HandlerThread("looper");
      thread.start();
      new Handler(thread.getLooper()).postDelayed(done, DELAY_MS);
    });
    button("Timer", () -> new Timer().schedule(new TimerTask() {
      @Override
      public void run() {
        done.run();
      }
    }, DELAY_MS));
    button("Race", this::race);
    button("Query", () -> new AsyncQueryHandler(getContentResolver()) {
      @Override
      protected void onQueryComplete(int token, Object cookie, Cursor cursor) {
        say("done");
      }
    }.startQuery(0, null, Settings.System.CONTENT_URI, null, null, null, null));
  }

  private void race() {
    StringBuffer order = new StringBuffer();
    for (int i = 0; i < 8; i++) {
      int runner = i;
      new Thread(() -> {
        order.append(runner);
        runOnUiThread(() -> say(order + " " + new Date().getTime()));
      }).start();
    }
  }
}
