package test.system;

import android.os.PowerManager;
import android.provider.ContactsContract.Contacts;
import android.view.MotionEvent;

/** Each of these crashes on a phone too. */
public class Mistakes {
  static void releaseUnheldLock(Main main) {
    main.getSystemService(PowerManager.class).newWakeLock(PowerManager.PARTIAL_WAKE_LOCK, "test:lock").release();
  }

  static void readMissingPointer(Main main) {
    MotionEvent.obtain(0, 0, MotionEvent.ACTION_DOWN, 1, 1, 0).getX(1);
  }

  static void loadUnpackedLibrary(Main main) {
    System.loadLibrary("forgotten");
  }

  static void useDesktopClass(Main main) {
    main.say(new java.awt.Point());
  }

  static void leaveTextUnquoted(Main main) {
    main.getContentResolver().query(Contacts.CONTENT_URI, null, "display_name = Ada", null, null);
  }

  static void askForNoRow(Main main) {
    main.getContentResolver().query(android.net.Uri.parse("content://media/external/file/-1"), null, null, null, null);
  }
}
