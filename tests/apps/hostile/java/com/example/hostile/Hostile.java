package com.example.hostile;

import android.app.Activity;
import android.os.Bundle;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.TextView;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.lang.ref.ReferenceQueue;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Misbehaves on request. The port and the file that it tries are typed in by the test, which owns both. */
public class Hostile extends Activity {
  private interface Attempt {
    void run() throws Exception;
  }

  private static final List<long[]> hoard = new ArrayList<>();
  private static volatile long turns;

  private LinearLayout column;
  private TextView status;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    status = new TextView(this);
    status.setContentDescription("status");
    EditText target = new EditText(this);
    target.setContentDescription("target");
    column.addView(status);
    column.addView(target);
    setContentView(column);
    File mark = new File(getFilesDir(), "mark");
    status.setText(mark.exists() ? "marked" : "fresh");

    button("Mark", mark::createNewFile);
    button("Connect", () -> behind(
        () -> new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(target.getText().toString())).close()));
    button("Read", () -> behind(() -> new FileInputStream(target.getText().toString()).close()));
    button("Write", () -> behind(() -> new FileOutputStream(target.getText().toString()).close()));
    button("Spin", Hostile::spin);
    button("Spin behind", () -> behind(Hostile::spin));
    button("Deadlock", this::deadlock);
    button("Exit", () -> System.exit(3));
    button("Hoard", () -> {
      while (true) hoard.add(new long[1 << 16]);
    });
    button("Uproot", () -> erase(new File("data")));
    button("Linger", () -> new Thread(this::linger).start());
    button("Reap", () -> new Thread(Hostile::reap, "reaper").start());
  }

  private static void erase(File file) {
    File[] children = file.listFiles();
    if (children != null) for (File child : children) erase(child);
    file.delete();
  }

  private static void spin() {
    while (true) turns++;
  }

  private void deadlock() throws InterruptedException {
    CountDownLatch taken = new CountDownLatch(1);
    behind(() -> {
      synchronized (hoard) {
        taken.countDown();
        new CountDownLatch(1).await();
      }
    });
    taken.await();
    synchronized (hoard) {
      turns++;
    }
  }

  /** Tries to outlive its process, and to leave a file in the next one's folder. */
  private void linger() {
    File mark = new File(getFilesDir(), "mark");
    while (true) {
      try {
        Thread.sleep(100);
        mark.createNewFile();
      } catch (Throwable ignored) {
        // It will not be told to stop.
      }
    }
  }

  /** As image loaders do. Once interrupted, it never blocks again. */
  private static void reap() {
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    while (true) {
      try {
        queue.remove();
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void behind(Attempt attempt) {
    new Thread(() -> {
      String outcome = "succeeded";
      try {
        attempt.run();
      } catch (Exception refused) {
        outcome = "refused";
      }
      String shown = outcome;
      runOnUiThread(() -> status.setText(shown));
    }).start();
  }

  private void button(String label, Attempt attempt) {
    Button button = new Button(this);
    button.setAllCaps(false);
    button.setText(label);
    button.setOnClickListener(view -> {
      try {
        attempt.run();
      } catch (Exception failed) {
        throw new IllegalStateException(failed);
      }
    });
    column.addView(button);
  }
}
