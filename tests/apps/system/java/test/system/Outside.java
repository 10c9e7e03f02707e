package test.system;

import android.app.*;
import android.appwidget.*;
import android.content.*;
import android.content.pm.*;
import android.os.Bundle;
import android.widget.*;
import java.util.Arrays;

/** What the app shows outside its own windows. */
public class Outside {
  public static class Provider extends AppWidgetProvider {
    @Override
    public void onReceive(Context context, Intent intent) {
      Main.say(context, intent.getAction().replace("android.appwidget.action.APPWIDGET_", ""));
      super.onReceive(context, intent);
    }

    @Override
    public void onUpdate(Context context, AppWidgetManager manager, int[] ids) {
      RemoteViews views = new RemoteViews(context.getPackageName(), R.layout.widget);
      views.setTextViewText(R.id.title, "Refresh");
      views.setOnClickPendingIntent(R.id.title, pending(context, "refresh"));
      views.setOnClickPendingIntent(R.id.hidden, pending(context, "hidden"));
      views.setRemoteAdapter(R.id.list, new Intent(context, Rows.class));
      views.setEmptyView(R.id.list, R.id.empty);
      views.setPendingIntentTemplate(R.id.list, pending(context, null));
      manager.updateAppWidget(ids, views);
    }
  }

  public static class Rows extends RemoteViewsService implements RemoteViewsService.RemoteViewsFactory {
    public RemoteViewsFactory onGetViewFactory(Intent intent) { return this; }
    public void onDataSetChanged() {}
    public int getCount() { return 2; }
    public RemoteViews getLoadingView() { return null; }
    public int getViewTypeCount() { return 1; }
    public long getItemId(int position) { return position; }
    public boolean hasStableIds() { return true; }

    public RemoteViews getViewAt(int position) {
      RemoteViews row = new RemoteViews(getPackageName(), R.layout.widget);
      row.setTextViewText(R.id.title, "Row " + position);
      row.setOnClickFillInIntent(R.id.title, new Intent("row " + position));
      return row;
    }
  }

  /** It accepts the widget unless a scenario has said otherwise. */
  public static class Configure extends Activity {
    static int result = RESULT_OK;

    @Override
    protected void onCreate(Bundle saved) {
      super.onCreate(saved);
      int id = getIntent().getIntExtra(AppWidgetManager.EXTRA_APPWIDGET_ID, 0);
      Main.say(this, AppWidgetManager.getInstance(this).getAppWidgetInfo(id).provider.getShortClassName());
      setResult(result);
      finish();
    }
  }

  static void refuse(Main main) {
    Configure.result = Activity.RESULT_CANCELED;
  }

  static void publish(Main main) {
    Intent intent = new Intent("go", null, main, Main.class).putExtra("do", "Components.battery");
    ShortcutManager manager = main.getSystemService(ShortcutManager.class);
    manager.setDynamicShortcuts(
        Arrays.asList(new ShortcutInfo.Builder(main, "battery").setShortLabel("Battery").setIntent(intent).build()));
    main.say(manager.getDynamicShortcuts().size() + " " + manager.isRequestPinShortcutSupported());
  }

  static void remind(Main main) {
    Notification note = Notification.Builder.recoverBuilder(main, Components.note(main, "made")).setAutoCancel(true)
        .setContentIntent(pending(main, "opened")).setDeleteIntent(pending(main, "dismissed"))
        .addAction(new Notification.Action.Builder(null, "Snooze", pending(main, "snoozed")).build()).build();
    main.getSystemService(NotificationManager.class).notify(1, note);
  }

  static void tomorrow(Main main) {
    main.getSystemService(AlarmManager.class)
        .set(AlarmManager.RTC, System.currentTimeMillis() + AlarmManager.INTERVAL_DAY, pending(main, "tomorrow"));
  }

  private static PendingIntent pending(Context context, String action) {
    return PendingIntent.getBroadcast(context, 0, new Intent(action, null, context, Components.Declared.class), 0);
  }
}
