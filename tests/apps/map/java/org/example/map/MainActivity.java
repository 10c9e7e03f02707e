package org.example.map;

import android.app.Activity;
import android.os.Bundle;
import android.widget.Button;
import android.widget.LinearLayout;
import com.google.android.gms.maps.GoogleMap;
import com.google.android.gms.maps.MapView;

/** A map's screen. Clear fails only where there is no Play services; Share fails on every phone. */
public class MainActivity extends Activity {
  private GoogleMap map;
  private String place;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    if (MapView.isReady(this)) map = new GoogleMap();
    LinearLayout screen = new LinearLayout(this);
    add(screen, "Clear", this::clear);
    add(screen, "Share", this::share);
    setContentView(screen);
  }

  private void clear() {
    map.clear();
  }

  private void share() {
    setTitle(place.trim());
  }

  private void add(LinearLayout screen, String label, Runnable action) {
    Button button = new Button(this);
    button.setText(label);
    button.setOnClickListener(view -> action.run());
    screen.addView(button);
  }
}
