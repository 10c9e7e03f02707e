package test.system;

import android.content.*;
import android.content.pm.*;
import android.database.*;
import android.graphics.*;
import android.net.Uri;
import android.os.*;
import android.provider.*;
import java.io.*;
import java.util.*;

public class Files {
  static List<String> column(Main main, Uri uri, String name, String where) {
    List<String> values = new ArrayList<>();
    try (Cursor cursor = main.getContentResolver().query(uri, new String[] {name}, where, null, null)) {
      while (cursor.moveToNext()) values.add(cursor.getString(0));
    }
    return values;
  }

  static String read(Main main, Uri uri) throws IOException {
    try (InputStream in = main.getContentResolver().openInputStream(uri)) {
      return new Scanner(in).nextLine();
    }
  }

  static Uri write(Main main, Uri uri) throws IOException {
    try (OutputStream out = main.getContentResolver().openOutputStream(uri)) {
      out.write("written".getBytes());
    }
    return uri;
  }

  static Bitmap decode(Main main, Uri uri) throws IOException {
    return MediaStore.Images.Media.getBitmap(main.getContentResolver(), uri);
  }

  static void card(Main main) {
    main.say(Environment.getExternalStorageState());
    main.attempt(() -> new File("/sdcard/new.txt").createNewFile());
    main.attempt(() -> new FileInputStream("/sdcard/Music/song.mp3").read());
    main.attempt(() -> new File(main.getExternalFilesDir(null).getPath(), "own.txt").createNewFile());
  }

  static void root(Main main) {
    main.say(Arrays.toString(new File("/storage/..").list()));
  }

  static void dice(Main main) {
    android.database.sqlite.SQLiteDatabase database = main.openOrCreateDatabase("dice", 0, null);
    for (int i = 0; i < 2; i++) main.say(DatabaseUtils.longForQuery(database, "SELECT abs(random()) % 1000000", null));
  }

  static void media(Main main) {
    Uri images = MediaStore.Images.Media.EXTERNAL_CONTENT_URI;
    main.say(column(main, MediaStore.Audio.Media.EXTERNAL_CONTENT_URI, "title", "is_music != 0"));
    main.say(column(main, MediaStore.Audio.Albums.EXTERNAL_CONTENT_URI, "numsongs", null));
    ContentValues values = new ContentValues();
    values.put("_display_name", "made.png");
    main.getContentResolver().registerContentObserver(images, true, new ContentObserver(null) {
      @Override
      public void onChange(boolean self) {
        main.say("changed");
      }
    });
    main.attempt(() -> read(main, write(main, main.getContentResolver().insert(images, values))));
    main.say(column(main, images, "_display_name", null));
  }

  static void personal(Main main) {
    main.attempt(() ->
        column(main, ContactsContract.CommonDataKinds.Phone.CONTENT_URI, "data1", "display_name LIKE 'Ben%'"));
    main.attempt(() -> column(main, CalendarContract.Calendars.CONTENT_URI, "calendar_displayName", null));
    main.attempt(() -> column(main, CallLog.Calls.CONTENT_URI, "number", null));
  }

  static void filter(Main main) {
    for (String text : new String[] {"Ada A", "a/b's"}) {
      main.say(column(main, Uri.withAppendedPath(ContactsContract.Contacts.CONTENT_FILTER_URI, Uri.encode(text)),
          "display_name", null));
    }
  }

  static void settings(Main main) {
    main.say(Settings.Secure.getString(main.getContentResolver(), Settings.Secure.ANDROID_ID).length());
    main.attempt(() -> Settings.Global.putInt(main.getContentResolver(), Settings.Global.AIRPLANE_MODE_ON, 1));
  }

  static void shared(Main main) {
    main.attempt(() -> decode(main, main.request.getParcelableExtra(Intent.EXTRA_STREAM)).getWidth());
  }

  static void camera(Main main) {
    Uri output = main.getContentResolver().insert(MediaStore.Images.Media.EXTERNAL_CONTENT_URI, new ContentValues());
    main.ask(new Intent(MediaStore.ACTION_IMAGE_CAPTURE).putExtra(MediaStore.EXTRA_OUTPUT, output),
        result -> main.attempt(() -> decode(main, output).getPixel(0, 0)));
  }

  static void thumbnail(Main main) {
    main.ask(new Intent(MediaStore.ACTION_IMAGE_CAPTURE), result ->
        main.say(result.<Bitmap>getParcelableExtra("data").getWidth()));
  }

  static void gallery(Main main) {
    main.ask(new Intent(Intent.ACTION_PICK, MediaStore.Images.Media.EXTERNAL_CONTENT_URI),
        result -> main.say(BitmapFactory.decodeFile(column(main, result.getData(), "_data", null).get(0)).getWidth()));
  }

  static void open(Main main) {
    main.ask(Intent.createChooser(new Intent(Intent.ACTION_GET_CONTENT).setType("text/*"), null),
        result -> main.attempt(() -> read(main, result.getData())));
  }

  static void pictures(Main main) {
    main.ask(new Intent(Intent.ACTION_GET_CONTENT).setType("image/*").putExtra(Intent.EXTRA_ALLOW_MULTIPLE, true),
        result -> main.say(result.getData() == null
            ? column(main, result.getClipData().getItemAt(1).getUri(), "_display_name", null)
            : column(main, result.getData(), "_size", null)));
  }

  static void create(Main main) {
    main.ask(new Intent(Intent.ACTION_CREATE_DOCUMENT).setType("text/plain").putExtra(Intent.EXTRA_TITLE, "out"),
        result -> main.attempt(() ->
            read(main, write(main, result.getData())) + column(main, result.getData(), "_display_name", null)));
  }

  static void tree(Main main) {
    main.ask(new Intent(Intent.ACTION_OPEN_DOCUMENT_TREE), result -> main.attempt(() -> {
      Uri tree = result.getData();
      String root = DocumentsContract.getTreeDocumentId(tree);
      DocumentsContract.createDocument(main.getContentResolver(),
          DocumentsContract.buildDocumentUriUsingTree(tree, root), "text/plain", "notes");
      return column(main, DocumentsContract.buildChildDocumentsUriUsingTree(tree, root), "_display_name", null);
    }));
  }

  static void contact(Main main) {
    main.ask(new Intent(Intent.ACTION_PICK, ContactsContract.CommonDataKinds.Phone.CONTENT_URI),
        result -> main.say(column(main, result.getData(), "data1", null)));
  }

  static void launchable(Main main) {
    for (String category : new String[] {Intent.CATEGORY_LAUNCHER, Intent.CATEGORY_SAMPLE_CODE}) {
      main.say(main.getPackageManager().queryIntentActivities(new Intent(Intent.ACTION_MAIN).addCategory(category), 0)
          .size() > 1);
    }
  }

  static void signed(Main main) {
    for (String name : new String[] {"android", "com.android.chrome", main.getPackageName()}) {
      main.attempt(() -> {
        PackageInfo info = main.getPackageManager()
            .getPackageInfo(name, PackageManager.GET_SIGNATURES | PackageManager.GET_SIGNING_CERTIFICATES);
        return info.signatures.length + " " + info.signingInfo.getApkContentsSigners().length;
      });
    }
  }

  static void certificate(Main main) {
    main.attempt(() -> {
      PackageInfo info = main.getPackageManager().getPackageInfo(main.getPackageName(), PackageManager.GET_SIGNATURES);
      return java.security.cert.CertificateFactory.getInstance("X.509")
          .generateCertificate(new java.io.ByteArrayInputStream(info.signatures[0].toByteArray())).getType();
    });
  }

  static void intents(Main main) {
    for (Intent intent : new Intent[] {
      new Intent("com.example.SCAN"), new Intent(Intent.ACTION_VIEW, Uri.parse("example.com")),
      new Intent(Intent.ACTION_VIEW).setDataAndType(Uri.parse("file:///sdcard/a.txt"), "text/plain"),
      new Intent(Intent.ACTION_CALL, Uri.parse("tel:1")),
          new Intent(Intent.ACTION_VIEW, Uri.parse("https://example.com")),
    }) {
      main.attempt(() -> {
        main.startActivity(intent);
        return intent.resolveActivityInfo(main.getPackageManager(), 0).loadLabel(main.getPackageManager());
      });
    }
  }
}
