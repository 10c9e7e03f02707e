package com.google.android.gms.maps;

import android.content.Context;
import android.content.pm.PackageManager;

/** Stands for Google's class, which looks for Play services as it is made. */
public class MapView {
  public static boolean isReady(Context context) {
    try {
      return context.getPackageManager().getPackageInfo("com.google.android.gms", 0) != null;
    } catch (PackageManager.NameNotFoundException missing) {
      return false;
    }
  }
}
