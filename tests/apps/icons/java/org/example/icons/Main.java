package org.example.icons;

import static android.content.pm.PackageManager.*;

import android.app.Activity;
import android.content.ComponentName;
import android.os.Bundle;
import android.widget.Toast;

/** Says by which icon it was opened, and swaps the day icon for the night one. */
public class Main extends Activity {
  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    Toast.makeText(this, getIntent().getComponent().getShortClassName(), Toast.LENGTH_SHORT).show();
    set(".Night", COMPONENT_ENABLED_STATE_ENABLED);
    set(".Day", COMPONENT_ENABLED_STATE_DISABLED);
  }

  private void set(String icon, int state) {
    ComponentName alias = new ComponentName(this, getPackageName() + icon);
    getPackageManager().setComponentEnabledSetting(alias, state, DONT_KILL_APP);
  }
}
