package programs;

import dalvik.system.DexFile;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.SimpleDateFormat;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.helpers.DefaultHandler;

/** Prints "name=outcome" for things that a plain JVM does differently from Android. */
public final class Probes {
  private static final String XML = "<!DOCTYPE a SYSTEM 'absent.dtd'><a><b/></a>";

  static final class Dice extends Random {}

  static final class Napper extends Thread {
    static long currentTimeMillis() {
      return -1;
    }
  }

  static final class Members {
    static int shared;
    int zebra;
    int apple;

    void walk() {}

    void amble() {}

    private void zip() {}
  }

  public static void main(String[] args) {
    regex();
    randomness();
    system();
    libraries();
  }

  static void regex() {
    show("comment", () -> "ab".matches("a(?# why )b"));
    show("quoted comment", () -> "(?#)".matches("\\Q(?#)\\E"));
    show("posix", () -> "é1".replaceAll("[[:alpha:]]", "x") + "é1".replaceAll("[[:^alpha:]]", "x"));
    show("word", () -> Pattern.matches("\\w+\\s\\d", "über ٣"));
    show("folding", () -> Pattern.compile("é", Pattern.CASE_INSENSITIVE).matcher("É").matches());
    show("script", () -> "中".matches("\\p{Han}") && "a".matches("[\\P{Han}]") && "😀".matches("\\U0001F600"));
    show("difference", () -> "abc".replaceAll("[a-c--[b]]", "x"));
    show("source", () -> Pattern.compile("\\d+(?#n)").pattern() + Pattern.compile("\\w", 8).flags());
    show("lone brace", () -> "{a}".replaceAll("\\{a}", ""));
    show("good braces", () -> "aa}".matches("\\p{L}{1,2}[}]") && "}".matches("\\}") && "A".matches("\\x{41}"));
    show("dollar", () -> "ab".replaceAll("(a)", "$1$x\\$"));
    show("split", () -> Arrays.toString("ab".split("")) + Arrays.toString("a, b".split(",\\s*")));
  }

  static void randomness() {
    List<Integer> cards = new ArrayList<>(Arrays.asList(1, 2, 3, 4, 5, 6, 7, 8));
    Collections.shuffle(cards);
    show("random shuffle", () -> cards);
    show("random plain", () -> new Random().nextLong());
    show("random subclass", () -> new Dice().nextLong());
    show("random math", Math::random);
    show("random uuid", UUID::randomUUID);
    show("random secure", () -> new SecureRandom().nextLong());
    show("random local", () -> ThreadLocalRandom.current().nextLong(5, 1L << 50));
    show("random identity", () -> new Members().hashCode() + " " + System.identityHashCode(new Members()));
    show("uuid kind", () -> UUID.randomUUID().version() + " " + UUID.randomUUID().variant());
    show("seeded", () -> new Random(7).nextInt(1000));
    show("identity", () -> {
      Members one = new Members();
      return one.hashCode() == System.identityHashCode(one) && one.hashCode() != new Members().hashCode();
    });
  }

  static void system() {
    show("growing pool", () -> {
      var pool = (java.util.concurrent.ThreadPoolExecutor) java.util.concurrent.Executors.newFixedThreadPool(1);
      pool.setCorePoolSize(3);
      return pool.getCorePoolSize() + " " + pool.getMaximumPoolSize();
    });
    show("date", () -> new SimpleDateFormat("yyyy ccc 'c'", Locale.US).format(new Date(System.currentTimeMillis())));
    show("own static", () -> Napper.currentTimeMillis());
    show("vm", () -> System.getProperty("java.vm.name") + Runtime.getRuntime().availableProcessors());
    show("property", () -> System.setProperty("left.over", "yes"));
    show("default zone", () -> TimeZone.getDefault().getID());
    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
    show("handler", () -> Thread.getDefaultUncaughtExceptionHandler() != null);
    Thread.setDefaultUncaughtExceptionHandler(null);
    show("su", () -> Runtime.getRuntime().exec("su -c id"));
    show("program", () -> new ProcessBuilder("true").start());
    show("dumped log", () -> Runtime.getRuntime().exec("logcat -d").getInputStream().read());
    show("log through a shell", () -> {
      Process shell = new ProcessBuilder("sh").start();
      shell.getOutputStream().write("logcat -v time\n".getBytes());
      return shell.isAlive();
    });
    show("other command in a shell", () -> {
      new ProcessBuilder("sh").start().getOutputStream().write("id\n".getBytes());
      return "written";
    });
    show("library", () -> {
      System.loadLibrary("sqlcipher");
      return "loaded";
    });
    show("library that the app lacks", () -> {
      System.loadLibrary("forgotten");
      return "loaded";
    });
    show("card", () -> new File("/sdcard", "a.txt").getPath());
    show("file date", () -> Files.createTempFile("a", "b").toFile().lastModified() - System.currentTimeMillis());
    show("members", () -> Arrays.toString(Arrays.stream(Members.class.getDeclaredMethods()).map(m -> m.getName())
        .toArray()));
    show("first field", () -> Members.class.getDeclaredFields()[0].getName());
    show("jdk field", () -> Pattern.class.getDeclaredField("pattern").trySetAccessible());
    show("index zero", () -> String.format("%0$s", "a"));
    show("class value", () -> Class.forName("java.lang.ClassValue").getSimpleName());
    show("remove last", () -> removeInLoop(3));
    show("remove last but one", () -> removeInLoop(2));
    show("newer methods", () -> Newer.rotate(new ArrayList<>(Arrays.asList(1, 2, 3))));
    show("typed array", () -> ((String[]) Arrays.asList("a").toArray()).length);
    show("sort while iterating", () -> {
      List<Integer> list = new ArrayList<>(Arrays.asList(2, 1));
      for (int ignored : list) Collections.sort(list);
      return list;
    });
  }

  static List<Integer> removeInLoop(Integer unwanted) {
    List<Integer> list = new ArrayList<>(Arrays.asList(1, 2, 3));
    for (Integer each : list) {
      if (each.equals(unwanted)) list.remove(each);
    }
    return list;
  }

  static void libraries() {
    show("own classes", () -> Collections.list(new DexFile("base.apk").entries()).contains("programs.Probes$Dice"));
    show("other dex", () -> new DexFile("plugin.dex"));
    show("lacking", () -> Class.forName("android.net.http.AndroidHttpClient"));
    show("padding", () -> Cipher.getInstance("AES/CBC/PKCS7Padding").getBlockSize());
    show("providers", () -> MessageDigest.getInstance("SHA-1", "AndroidOpenSSL").digest().length + " "
        + Cipher.getInstance("AES", "BC").getProvider().getName() + " " + KeyStore.getInstance("BKS").getType());
    show("dom", () -> DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(xml())
        .getDocumentElement().getFirstChild().getNodeName());
    show("sax", () -> {
      List<String> names = new ArrayList<>();
      SAXParserFactory.newInstance().newSAXParser().parse(xml(), new DefaultHandler() {
        @Override
        public void startElement(String uri, String localName, String name, Attributes attributes) {
          names.add(localName);
        }
      });
      return names;
    });
    show("apache", () -> Class.forName("org.apache.http.impl.client.DefaultHttpClient").getSimpleName());
    show("counter", () -> {
      System.loadLibrary("datastore_shared_counter");
      return new androidx.datastore.core.NativeSharedCounter().countTwice();
    });
  }

  static ByteArrayInputStream xml() throws IOException {
    return new ByteArrayInputStream(XML.getBytes("UTF-8"));
  }

  static void show(String name, Callable<Object> probe) {
    Object outcome;
    try {
      outcome = probe.call();
    } catch (Exception | Error thrown) {
      boolean limit = (thrown + " " + thrown.getCause()).contains("droidsweep device limit:");
      outcome = thrown.getClass().getSimpleName() + (limit ? " (limit)" : "");
    }
    System.out.println(name + "=" + outcome);
  }
}
