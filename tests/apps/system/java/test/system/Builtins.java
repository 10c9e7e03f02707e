package test.system;

import android.app.role.RoleManager;
import android.content.Intent;
import android.database.Cursor;
import android.media.projection.MediaProjectionManager;
import android.net.Uri;
import android.net.VpnService;
import android.os.Environment;
import android.provider.MediaStore;
import android.security.KeyChain;
import java.io.File;
import java.util.*;

/** The screens, providers and folders that every phone has. */
public class Builtins {
  private static void open(Main main, Intent intent) {
    main.ask(intent, result -> main.say("allowed"));
  }

  static void capture(Main main) {
    open(main, main.getSystemService(MediaProjectionManager.class).createScreenCaptureIntent());
  }

  static void vpn(Main main) {
    open(main, VpnService.prepare(main));
  }

  static void certificate(Main main) {
    open(main, KeyChain.createInstallIntent());
  }

  static void role(Main main) {
    open(main, main.getSystemService(RoleManager.class).createRequestRoleIntent(RoleManager.ROLE_SMS));
  }

  static void delete(Main main) throws Exception {
    Uri picture = Uri.withAppendedPath(MediaStore.Images.Media.EXTERNAL_CONTENT_URI, "1");
    main.onResult = result -> main.say(main.getContentResolver().query(picture, null, null, null, null).getCount());
    main.startIntentSenderForResult(
        MediaStore.createDeleteRequest(main.getContentResolver(), Arrays.asList(picture)).getIntentSender(),
        1, null, 0, 0, 0);
  }

  /** Says which of the actions no app takes. */
  static void actions(Main main) {
    List<String> missing = new ArrayList<>(Arrays.asList(main.request.getStringExtra("names").split(" ")));
    missing.removeIf(action -> new Intent(action).resolveActivity(main.getPackageManager()) != null);
    main.say(missing);
    main.say(main.getPackageManager().getLaunchIntentForPackage("com.android.systemui"));
  }

  static void providers(Main main) {
    for (String path : Arrays.asList("icc/adn", "contacts/people", "mms-sms/conversations", "telephony/carriers")) {
      main.attempt(() -> {
        try (Cursor rows = main.getContentResolver().query(Uri.parse("content://" + path), null, null, null, null)) {
          return rows.getCount();
        }
      });
    }
  }

  /** Says which of the folders cannot be listed. */
  static void folders(Main main) {
    List<File> missing = new ArrayList<>(Arrays.asList(
        Environment.getRootDirectory(), new File(main.getApplicationInfo().nativeLibraryDir), new File("/mnt"),
        new File("/system/bin"), new File("/system/media/audio/ringtones"), new File("/sdcard/Android/obb")));
    missing.removeIf(folder -> folder.list() != null);
    main.say(missing);
    main.say(new File("/system/fonts", "Roboto-Regular.ttf").isFile());
  }
}
