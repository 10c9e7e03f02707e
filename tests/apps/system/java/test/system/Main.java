package test.system;

import android.app.Activity;
import android.content.Context;
import android.content.Intent;
import android.os.Bundle;
import android.os.Handler;
import android.os.Looper;
import android.widget.TextView;
import android.widget.Toast;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.function.Consumer;

/** Runs the scenario that the extra "do" names, as "Class.method". All that the app sees, it says in toasts. */
public class Main extends Activity {
  interface Attempt {
    Object run() throws Exception;
  }

  Consumer<Intent> onResult;
  Intent request;
  int pauses;

  static void say(Context context, Object text) {
    new Handler(Looper.getMainLooper()).post(() -> Toast.makeText(context, String.valueOf(text), 0).show());
  }

  void say(Object text) {
    say(this, text);
  }

  /** Says the result, or the name of what was thrown. */
  void attempt(Attempt attempt) {
    try {
      say(attempt.run());
    } catch (Exception thrown) {
      say(thrown.getClass().getSimpleName());
    }
  }

  void ask(Intent intent, Consumer<Intent> then) {
    onResult = then;
    startActivityForResult(intent, 1);
  }

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    TextView text = new TextView(this);
    text.setText("System");
    setContentView(text);
  }

  @Override
  protected void onNewIntent(Intent intent) {
    request = intent;
    String[] name = (intent.hasExtra("do") ? intent.getStringExtra("do") : "Files.shared").split("\\.");
    try {
      Class.forName("test.system." + name[0]).getDeclaredMethod(name[1], Main.class).invoke(null, this);
    } catch (InvocationTargetException failed) {
      throw new RuntimeException(failed.getCause());
    } catch (ReflectiveOperationException missing) {
      throw new RuntimeException(missing);
    }
  }

  @Override
  protected void onPause() {
    super.onPause();
    pauses++;
  }

  @Override
  protected void onActivityResult(int request, int result, Intent data) {
    if (result == RESULT_OK) onResult.accept(data);
    else say(data == null ? "cancelled" : "error " + data.getIntExtra("errorCode", 0));
  }

  @Override
  public void onRequestPermissionsResult(int request, String[] names, int[] results) {
    say(Arrays.toString(results) + " rationale " + shouldShowRequestPermissionRationale(names[0]));
  }
}
