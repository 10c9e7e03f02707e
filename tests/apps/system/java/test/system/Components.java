package test.system;

import android.app.*;
import android.app.job.*;
import android.content.*;
import android.os.*;

public class Components {
  public static class Sticky extends Service {
    @Override
    public void onCreate() {
      Main.say(this, "create");
    }

    @Override
    public int onStartCommand(Intent intent, int flags, int id) {
      Main.say(this, "start " + (intent == null ? null : intent.getAction()));
      if (intent != null && intent.hasExtra("channel")) {
        startForeground(1, note(this, intent.getStringExtra("channel")));
      }
      return START_STICKY;
    }

    @Override
    public IBinder onBind(Intent intent) {
      Main.say(this, "bind");
      return new Binder();
    }

    @Override
    public boolean onUnbind(Intent intent) {
      Main.say(this, "unbind");
      return false;
    }

    @Override
    public void onDestroy() {
      Main.say(this, "destroy");
    }
  }

  public static class Queue extends IntentService {
    public Queue() {
      super("queue");
    }

    @Override
    protected void onHandleIntent(Intent intent) {
      Main.say(this, intent.getAction() + " on " + Thread.currentThread().getName());
    }
  }

  public static class Work extends JobService {
    private static int runs;

    @Override
    public boolean onStartJob(JobParameters job) {
      Main.say(this, "job " + job.getJobId());
      jobFinished(job, ++runs == 1);
      return true;
    }

    @Override
    public boolean onStopJob(JobParameters job) {
      return false;
    }
  }

  public static class Declared extends BroadcastReceiver {
    @Override
    public void onReceive(Context context, Intent intent) {
      Main.say(context, "declared " + intent.getAction());
      if (isOrderedBroadcast()) setResultData(getResultData() + " declared");
    }
  }

  static Notification note(Context context, String channel) {
    context.getSystemService(NotificationManager.class)
        .createNotificationChannel(new NotificationChannel("made", "Made", 2));
    return new Notification.Builder(context, channel).setSmallIcon(android.R.drawable.ic_delete)
        .setContentTitle("Title").setContentText(channel).build();
  }

  /** As a coroutine does that its service's end has cancelled. */
  public static class Listening extends Sticky {
    @Override
    public void onDestroy() {
      BroadcastReceiver receiver = new BroadcastReceiver() {
        public void onReceive(Context context, Intent intent) {}
      };
      registerReceiver(receiver, new IntentFilter(Intent.ACTION_SCREEN_OFF));
      new Thread(() -> {
        unregisterReceiver(receiver);
        Main.say(this, "unregistered");
      }).start();
    }
  }

  static void listen(Main main) {
    main.startService(new Intent(main, Listening.class));
    main.stopService(new Intent(main, Listening.class));
  }

  static void start(Main main) {
    main.startService(new Intent("go", null, main, Sticky.class));
  }

  static void bind(Main main) {
    main.bindService(new Intent(main, Sticky.class), new ServiceConnection() {
      @Override
      public void onServiceConnected(ComponentName name, IBinder binder) {
        main.say("connected");
        main.unbindService(this);
      }

      @Override
      public void onServiceDisconnected(ComponentName name) {}
    }, Context.BIND_AUTO_CREATE);
  }

  static void queue(Main main) {
    for (String action : new String[] {"one", "two"}) main.startService(new Intent(action, null, main, Queue.class));
  }

  static void foreground(Main main) {
    Intent intent = new Intent("go", null, main, Sticky.class);
    main.startForegroundService(intent.putExtras(main.request));
  }

  static void broadcast(Main main) {
    IntentFilter filter = new IntentFilter("test.PING");
    filter.setPriority(1);
    main.registerReceiver(new BroadcastReceiver() {
      @Override
      public void onReceive(Context context, Intent intent) {
        if (isOrderedBroadcast()) setResultData(getResultData() + " registered");
        else main.say("registered");
      }
    }, filter);
    main.sendBroadcast(new Intent("test.PING"));
    main.sendOrderedBroadcast(new Intent("test.PING").setPackage(main.getPackageName()), null, new BroadcastReceiver() {
      @Override
      public void onReceive(Context context, Intent intent) {
        main.say(getResultData());
      }
    }, null, 0, "sender", null);
  }

  static void battery(Main main) {
    main.say(main.registerReceiver(null, new IntentFilter(Intent.ACTION_BATTERY_CHANGED)).getIntExtra("level", -1));
  }

  static void alarm(Main main) {
    AlarmManager alarms = main.getSystemService(AlarmManager.class);
    for (String action : new String[] {"kept", "cancelled"}) alarms.set(AlarmManager.RTC,
        System.currentTimeMillis() + 30_000, pending(main, action));
    alarms.cancel(pending(main, "cancelled"));
  }

  static void job(Main main) {
    JobScheduler jobs = main.getSystemService(JobScheduler.class);
    ComponentName service = new ComponentName(main, Work.class);
    jobs.schedule(new JobInfo.Builder(1, service).setMinimumLatency(100).build());
    jobs.schedule(new JobInfo.Builder(2, service).setRequiredNetworkType(JobInfo.NETWORK_TYPE_ANY).build());
  }

  static void notify(Main main) {
    NotificationManager manager = main.getSystemService(NotificationManager.class);
    manager.notify(1, note(main, "made"));
    manager.notify(2, note(main, "missing"));
    main.say(manager.getActiveNotifications().length);
  }

  private static PendingIntent pending(Main main, String action) {
    return PendingIntent.getBroadcast(main, 0, new Intent(action, null, main, Declared.class), 0);
  }
}
