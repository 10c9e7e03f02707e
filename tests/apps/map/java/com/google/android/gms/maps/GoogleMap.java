package com.google.android.gms.maps;

/** Stands for Google's class. */
public class GoogleMap {
  public void clear() {}
}
