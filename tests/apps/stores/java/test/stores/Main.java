package test.stores;

import android.app.Activity;
import android.database.Cursor;
import android.os.Bundle;
import android.widget.Button;
import android.widget.LinearLayout;
import com.tencent.mmkv.MMKV;
import io.realm.DynamicRealm;
import io.realm.Realm;
import io.realm.RealmConfiguration;
import java.io.File;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Properties;
import java.util.concurrent.Callable;
import net.zetetic.database.sqlcipher.SQLiteDatabase;

/** Each button adds a row through one native library, and then shows how many there are. None closes its store. */
public class Main extends Activity {
  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    LinearLayout list = new LinearLayout(this);
    list.setOrientation(LinearLayout.VERTICAL);
    add(list, "mmkv", this::mmkv);
    add(list, "sqlcipher", this::sqlcipher);
    add(list, "realm", this::realm);
    add(list, "sqlite", this::sqlite);
    add(list, "wild pointer", () -> Wild.read());
    add(list, "arm only", () -> load("arm"));
    add(list, "damaged", () -> load("damaged"));
    add(list, "lacking", () -> load("lacking"));
    setContentView(list);
  }

  private void add(LinearLayout list, String name, Callable<Long> work) {
    Button button = new Button(this);
    button.setText(name);
    button.setOnClickListener(view -> {
      try {
        button.setText(name + " " + work.call());
      } catch (Exception failed) {
        throw new RuntimeException(failed);
      }
    });
    list.addView(button);
  }

  private static long load(String library) {
    System.loadLibrary(library);
    return 0;
  }

  private long mmkv() {
    MMKV.initialize(this);
    MMKV store = MMKV.mmkvWithID("rows", MMKV.MULTI_PROCESS_MODE);
    store.encode("row" + store.count(), "tea");
    return store.count();
  }

  private long sqlcipher() {
    System.loadLibrary("sqlcipher");
    File file = new File(getFilesDir(), "secret.db");
    SQLiteDatabase database = SQLiteDatabase.openOrCreateDatabase(file, "password", null, null);
    database.execSQL("CREATE TABLE IF NOT EXISTS rows (name, at)");
    database.execSQL("INSERT INTO rows VALUES ('tea', date('now'))");
    Cursor rows = database.rawQuery("SELECT * FROM rows WHERE at = '2025-06-15'", new String[0]);
    return rows.getCount();
  }

  private long realm() {
    Realm.init(this);
    DynamicRealm realm = DynamicRealm.getInstance(new RealmConfiguration.Builder().build());
    realm.beginTransaction();
    if (!realm.getSchema().contains("Row")) realm.getSchema().create("Row").addField("name", String.class);
    realm.createObject("Row").setString("name", "tea");
    realm.commitTransaction();
    return realm.where("Row").count();
  }

  private long sqlite() throws Exception {
    String url = "jdbc:sqlite:" + new File(getFilesDir(), "plain.db");
    Statement statement = new org.sqlite.JDBC().connect(url, new Properties()).createStatement();
    statement.execute("CREATE TABLE IF NOT EXISTS rows (name)");
    statement.execute("INSERT INTO rows VALUES ('tea')");
    ResultSet rows = statement.executeQuery("SELECT count(*) FROM rows");
    return rows.getLong(1);
  }

  /** Misuses a library as a faulty app would: it passes a number that is no handle. */
  private static class Wild {
    static long read() throws Exception {
      java.lang.reflect.Method count = MMKV.class.getDeclaredMethod("totalSize", long.class);
      count.setAccessible(true);
      return (Long) count.invoke(MMKV.defaultMMKV(), 8L);
    }
  }
}
