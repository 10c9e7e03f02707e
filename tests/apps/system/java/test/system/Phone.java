package test.system;

import android.app.DownloadManager;
import android.appwidget.AppWidgetManager;
import android.content.*;
import android.database.Cursor;
import android.location.*;
import android.media.*;
import android.media.audiofx.*;
import android.media.session.*;
import android.net.*;
import android.net.wifi.WifiManager;
import android.os.*;
import android.speech.tts.TextToSpeech;
import android.telephony.SmsManager;
import android.webkit.CookieManager;
import android.webkit.*;
import android.widget.RemoteViews;
import java.net.*;
import java.util.*;

public class Phone {
  static void request(Main main) {
    main.requestPermissions(new String[] {android.Manifest.permission.ACCESS_FINE_LOCATION}, 1);
  }

  /** Waits in native code, as on a slow disk, and says by how much the clock moved. */
  static void stall(Main main) {
    main.attempt(() -> {
      long before = SystemClock.uptimeMillis();
      try (java.nio.channels.Selector selector = java.nio.channels.Selector.open()) {
        selector.select(2000);
      }
      return SystemClock.uptimeMillis() - before;
    });
  }

  /** Serves one port for ever, whatever goes wrong. */
  static void listen(Main main) {
    new Thread(() -> main.attempt(() -> {
      ServerSocket socket = new ServerSocket(18080, 1, InetAddress.getLoopbackAddress());
      main.say("listening");
      while (true) {
        try {
          socket.accept().close();
        } catch (java.io.IOException ignored) {
        }
      }
    })).start();
  }

  static void locate(Main main) {
    main.attempt(() -> {
      main.getSystemService(LocationManager.class)
          .requestSingleUpdate("gps", fix -> main.say((int) fix.getLatitude()), null);
      return "asked";
    });
  }

  /** Asks anew at each fix, twice over. */
  static void track(Main main) {
    LocationManager manager = main.getSystemService(LocationManager.class);
    LocationListener listener = new LocationListener() {
      @Override
      public void onLocationChanged(Location fix) {
        main.say("fix");
        for (int i = 0; i < 2; i++) manager.requestLocationUpdates("gps", 0, 0, this);
      }
    };
    manager.requestLocationUpdates("gps", 0, 0, listener);
  }

  static void fetch(Main main) {
    main.say(main.getSystemService(ConnectivityManager.class).getActiveNetworkInfo() != null);
    Runnable fetch = () -> main.attempt(() -> new URL("http://backend.invalid/").openStream());
    fetch.run();
    new Thread(fetch).start();
  }

  static void get(Main main) {
    new Thread(() -> main.attempt(() -> {
      try (java.io.InputStream body = new URL(main.request.getStringExtra("url")).openStream()) {
        return new java.util.Scanner(body).nextLine();
      }
    })).start();
  }

  static void echo(Main main) {
    new Thread(() -> main.attempt(() -> {
      try (Socket socket = new Socket("127.0.0.1", Integer.parseInt(main.request.getStringExtra("port")))) {
        return socket.isConnected();
      }
    })).start();
  }

  static void watch(Main main) {
    main.getSystemService(ConnectivityManager.class)
        .registerDefaultNetworkCallback(new ConnectivityManager.NetworkCallback() {
      @Override
      public void onAvailable(Network network) {
        main.say("available");
      }

      @Override
      public void onLost(Network network) {
        main.say("lost");
      }
    });
  }

  static void watchWifi(Main main) {
    IntentFilter filter = new IntentFilter(WifiManager.WIFI_STATE_CHANGED_ACTION);
    filter.addAction(WifiManager.NETWORK_STATE_CHANGED_ACTION);
    main.registerReceiver(new BroadcastReceiver() {
      @Override
      public void onReceive(Context context, Intent intent) {
        NetworkInfo link = intent.getParcelableExtra(WifiManager.EXTRA_NETWORK_INFO);
        main.say(link == null ? "radio " + intent.getIntExtra(WifiManager.EXTRA_WIFI_STATE, -1) : "" + link.getState());
      }
    }, filter);
  }

  static void play(Main main) {
    MediaPlayer player = MediaPlayer.create(main, R.raw.beep);
    player.setOnCompletionListener(done -> {
      main.say("completed");
      player.release();
      main.attempt(player::isPlaying);
    });
    player.start();
    main.say(player.isPlaying());
  }

  static void ring(Main main) {
    Ringtone tone = RingtoneManager.getRingtone(main, RingtoneManager.getDefaultUri(RingtoneManager.TYPE_ALARM));
    tone.play();
    main.say(tone.isPlaying() + " " + tone.getTitle(main).contains("tone") + " " + new RingtoneManager(main).getCursor()
        .getCount());
  }

  static void waste(Main main) {
    int made = 0;
    for (; made < 1_000; made++) android.graphics.Bitmap.createBitmap(1024, 1024, android.graphics.Bitmap.Config.ARGB_8888);
    main.say(made);
  }

  static void session(Main main) {
    MediaSession session = new MediaSession(main, "test");
    session.setQueue(new ArrayList<>());
    session.setCallback(new MediaSession.Callback() {
      @Override
      public void onSeekTo(long position) {
        session.setPlaybackState(new PlaybackState.Builder().setState(PlaybackState.STATE_PLAYING, position, 0)
            .build());
      }
    });
    session.getController().registerCallback(new MediaController.Callback() {
      @Override
      public void onPlaybackStateChanged(PlaybackState state) {
        main.say(state.getPosition());
      }
    });
    session.getController().getTransportControls().seekTo(7);
  }

  static void speak(Main main) {
    new TextToSpeech(main, status -> main.say("speech " + status));
  }

  static void web(Main main) {
    WebView view = new WebView(main);
    view.getSettings().setJavaScriptEnabled(true);
    CookieManager.getInstance().setAcceptCookie(true);
    view.setWebViewClient(new WebViewClient() {
      @Override
      public void onPageFinished(WebView page, String url) {
        main.say(url + " " + (page.getHeight() > 0));
      }
    });
    main.setContentView(view);
    view.loadUrl("file:///android_asset/help.html");
  }

  static void download(Main main) {
    DownloadManager manager = main.getSystemService(DownloadManager.class);
    long id = manager.enqueue(new DownloadManager.Request(Uri.parse("https://backend.invalid/a"))
        .addRequestHeader("A", "b")
        .setDestinationInExternalPublicDir(Environment.DIRECTORY_DOWNLOADS, "a"));
    Cursor row = manager.query(new DownloadManager.Query().setFilterById(id));
    main.say(row.moveToFirst() && row.getInt(row.getColumnIndexOrThrow("status")) == DownloadManager.STATUS_PENDING);
  }

  static void widgets(Main main) {
    AppWidgetManager manager = AppWidgetManager.getInstance(main);
    manager.updateAppWidget(3, new RemoteViews(main.getPackageName(), android.R.layout.simple_list_item_1));
    new FileObserver(main.getFilesDir().getPath()) {
      @Override
      public void onEvent(int event, String path) {}
    }.startWatching();
    main.say(manager.getAppWidgetIds(main.getComponentName()).length);
  }

  static void text(Main main) {
    main.say(SmsManager.getDefault().divideMessage("hello"));
    main.attempt(() -> {
      SmsManager.getDefault().sendTextMessage("+12025550101", null, "hello", null, null);
      return "sent";
    });
  }

  static void visualize(Main main) {
    main.say(new Visualizer(1).setCaptureSize(Visualizer.getCaptureSizeRange()[1]));
  }

  static void equalize(Main main) {
    Equalizer equalizer = new Equalizer(0, 1);
    equalizer.setBandLevel((short) 1, equalizer.getBandLevelRange()[0]);
    main.say(equalizer.getNumberOfBands() + " " + equalizer.getBand(equalizer.getCenterFreq((short) 3)));
    main.say(equalizer.getBandLevel((short) 0) + " " + equalizer.getBandLevel((short) 1));
    main.say(equalizer.getPresetName((short) 9));
  }

  static void pattern(Main main) {
    main.say(android.text.format.DateFormat.getBestDateTimePattern(Locale.US, "Hm"));
  }

  static void draw(Main main) {
    main.setContentView(new android.view.View(main) {
      boolean said;

      @Override
      protected void onDraw(android.graphics.Canvas canvas) {
        if (!said) main.say(canvas.isHardwareAccelerated() + " " + new android.graphics.Canvas().isHardwareAccelerated());
        said = true;
      }
    });
  }

  enum Kept { VALUE }

  static void unparcel(Main main) {
    Parcel parcel = Parcel.obtain();
    parcel.writeSerializable(Kept.VALUE);
    parcel.writeValue(Kept.VALUE);
    parcel.setDataPosition(0);
    main.say(parcel.readSerializable() + " " + parcel.readValue(null));
  }

  static void clip(Main main) {
    ClipboardManager clipboard = main.getSystemService(ClipboardManager.class);
    main.say(clipboard.getText());
    clipboard.setText("copied");
  }

  /** Says which of the services that every phone has are missing. */
  static void services(Main main) {
    List<String> missing = new ArrayList<>();
    for (String name : main.request.getStringExtra("names").split(" ")) {
      if (main.getSystemService(name) == null) missing.add(name);
    }
    main.say(missing);
  }
}
