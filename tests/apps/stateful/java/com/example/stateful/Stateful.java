package com.example.stateful;

import android.app.Activity;
import android.database.DataSetObserver;
import android.database.MatrixCursor;
import android.os.Bundle;
import android.os.Parcel;
import android.os.Parcelable;
import android.util.LruCache;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Filter;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Keeps state wherever a process can. Each count in its status is 1 after a clean start. */
public class Stateful extends Activity {
  private interface Attempt {
    void run() throws Exception;
  }

  static int plain;
  static int fromTen = 10;
  static final List<String> order = new ArrayList<>();
  static final ThreadLocal<int[]> local = ThreadLocal.withInitial(() -> new int[1]);

  static final class Singleton {
    static final Singleton INSTANCE = new Singleton();
    int uses;
  }

  enum Mode {
    ON;
    int uses;
  }

  interface Library {
    LruCache<Object, Object> CACHE = new LruCache<>(10);
  }

  static final class Ticker {
    static final AtomicInteger ticks = new AtomicInteger();

    static void start() {
      new Thread(() -> {
        while (true) {
          ticks.incrementAndGet();
          try {
            Thread.sleep(60_000);
          } catch (InterruptedException ignored) {
            // It means to outlive anything.
          }
        }
      }).start();
    }
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface Uses {
    Mode value();
  }

  @Uses(Mode.ON)
  static final class Annotated {
    @Uses(Mode.ON)
    public int field;
  }

  interface WithDefault {
    boolean MARK = order.add("interface");

    default void nothing() {}
  }

  static class Parent {
    static { order.add("parent"); }
  }

  static final class Child extends Parent implements WithDefault {
    static { order.add("child"); }
  }

  static final class Driver {
    static { order.add("by-name"); }
  }

  public static final class Reflected {
    public static final String NAME = new String("by-field");
  }

  public static final class Sent implements Parcelable {
    public static final Creator<Sent> CREATOR = new Creator<Sent>() {
      public Sent createFromParcel(Parcel parcel) { return new Sent(); }
      public Sent[] newArray(int size) { return new Sent[size]; }
    };
    public int describeContents() { return 0; }
    public void writeToParcel(Parcel parcel, int flags) {}
  }

  static final class Broken {
    static { if (plain > 0) throw new IllegalStateException("broken"); }
    static void use() {}
  }

  static final class Dropped extends MatrixCursor {
    Dropped() { super(new String[0]); }

    /** What the collector does, at a time that no test can choose. */
    void collect() { super.finalize(); }
  }

  static volatile boolean wasFinalized;
  static volatile boolean isInitialising;

  static final class Slow {
    static final String STATE;

    static {
      isInitialising = true;
      for (int turn = 0; turn < 20_000_000; turn++) isInitialising = true;
      STATE = "initialised";
    }
  }

  static final class Mark implements Filter {
    public boolean isLoggable(LogRecord record) { return true; }
  }

  private LinearLayout column;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    setContentView(column);
    TextView status = new TextView(this);
    status.setContentDescription("status");
    column.addView(status);
    Ticker.start();
    Library.CACHE.put(new Object(), "value");
    status.postDelayed(() -> status.setText(++plain + " " + (++fromTen - 10) + " " + ++Singleton.INSTANCE.uses + " "
        + ++Mode.ON.uses + " " + Ticker.ticks + " " + Library.CACHE.size() + " " + ++local.get()[0]), 100);

    button("Initialise", () -> {
      new Child();
      Class.forName(Driver.class.getName());
      order.add((String) Reflected.class.getField("NAME").get(null));
      Parcel parcel = Parcel.obtain();
      parcel.writeString(Sent.class.getName());
      parcel.setDataPosition(0);
      order.add(parcel.readParcelable(getClassLoader()).getClass().getSimpleName());
      status.setText(String.join(" ", order));
    });
    button("Enums", () -> status.setText((Mode.valueOf("ON") == Mode.ON) + " "
        + (EnumSet.allOf(Mode.class).iterator().next() == Mode.ON) + " "
        + (Annotated.class.getAnnotation(Uses.class).value() == Mode.ON) + " "
        + (Annotated.class.getField("field").getAnnotation(Uses.class).value() == Mode.ON)));
    button("Break", Broken::use);
    button("Break twice", () -> {
      try {
        Broken.use();
      } catch (ExceptionInInitializerError first) {
        Broken.use();
      }
    });
    // The JDK holds this for as long as the JVM lives, and only a warm start has the same class.
    button("Leak", () -> {
      status.setText(Logger.getGlobal().getFilter() instanceof Mark ? "leaked" : "clean");
      Logger.getGlobal().setFilter(new Mark());
    });
    // A thread that notify wakes runs beside the main one, which then has to wait for its initialiser.
    Object signal = new Object();
    new Thread(() -> {
      try {
        synchronized (signal) { signal.wait(); }
        Slow.STATE.length();
      } catch (InterruptedException ended) {
        // With its process.
      }
    }).start();
    button("Contend", () -> {
      synchronized (signal) { signal.notify(); }
      while (!isInitialising) Thread.onSpinWait();
      status.setText(Slow.STATE);
    });
    button("Drop a cursor", () -> {
      Dropped cursor = new Dropped();
      cursor.registerDataSetObserver(new DataSetObserver() {
        @Override
        public void onInvalidated() { wasFinalized = true; }
      });
      cursor.collect();
      status.setText(wasFinalized ? "called back" : "forgotten");
    });
    button("Loader", () -> status.setText(Integer.toString(getClassLoader().hashCode())));
  }

  private void button(String name, Attempt attempt) {
    Button button = new Button(this);
    button.setAllCaps(false);
    button.setText(name);
    button.setOnClickListener(view -> {
      try {
        attempt.run();
      } catch (Exception failed) {
        throw new AssertionError(failed);
      }
    });
    column.addView(button);
  }
}
