package com.example.contract;

import android.app.AlertDialog;
import android.content.SharedPreferences;
import android.content.res.Configuration;
import android.os.Bundle;
import android.os.Parcel;
import android.os.Parcelable;
import android.view.Menu;
import android.view.MenuItem;
import java.util.Locale;
import java.util.TimeZone;

/** Counts presses in a static field, in its saved state and on disk. */
public class Home extends Page {
  public static final class Count implements Parcelable {
    public static final Creator<Count> CREATOR = new Creator<Count>() {
      @Override
      public Count createFromParcel(Parcel parcel) {
        Count count = new Count();
        count.value = parcel.readInt();
        return count;
      }

      @Override
      public Count[] newArray(int size) {
        return new Count[size];
      }
    };

    int value;

    @Override
    public void writeToParcel(Parcel parcel, int flags) {
      parcel.writeInt(value);
    }

    @Override
    public int describeContents() {
      return 0;
    }
  }

  private static int inProcess;
  private Count saved = new Count();

  @Override
  protected void onCreate(Bundle state) {
    if (state != null) saved = state.getParcelable("count");
    super.onCreate(state);
  }

  @Override
  protected void onSaveInstanceState(Bundle state) {
    super.onSaveInstanceState(state);
    state.putParcelable("count", saved);
  }

  @Override
  void fill() {
    SharedPreferences disk = getPreferences(MODE_PRIVATE);
    Runnable show = () -> say("static " + inProcess + " saved " + saved.value + " disk " + disk.getInt("count", 0));
    show.run();
    button("Count", () -> {
      inProcess++;
      saved.value++;
      disk.edit().putInt("count", disk.getInt("count", 0) + 1).apply();
      show.run();
    });
    button("Dialog", () -> new AlertDialog.Builder(this).setMessage("Sure?")
        .setPositiveButton("OK", (dialog, which) -> say("agreed")).show());
    button("Recreate", this::recreate);
    button("Settings", () -> {
      Configuration now = getResources().getConfiguration();
      say("night " + ((now.uiMode & Configuration.UI_MODE_NIGHT_YES) != 0) + " font " + now.fontScale + " "
          + Locale.getDefault().toLanguageTag() + " " + getString(android.R.string.cancel) + " "
          + TimeZone.getDefault().getID() + " " + android.icu.util.TimeZone.getDefault().getRawOffset() / 3_600_000
          + " " + now.smallestScreenWidthDp + "dp");
    });
    link(Widgets.class);
    link(Rows.class);
    link(Stack.class);
    link(Faults.class);
    link(Work.class);
  }

  @Override
  public boolean onCreateOptionsMenu(Menu menu) {
    menu.add("About");
    return true;
  }

  @Override
  public boolean onOptionsItemSelected(MenuItem item) {
    say("chose " + item.getTitle());
    return true;
  }
}
