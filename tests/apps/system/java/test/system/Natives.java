package test.system;

import android.app.ActivityOptions;
import android.content.res.Configuration;
import android.graphics.*;
import android.graphics.pdf.*;
import android.graphics.ImageFormat;
import android.hardware.camera2.CameraCharacteristics;
import android.hardware.camera2.CameraManager;
import android.media.*;
import android.net.*;
import android.net.http.X509TrustManagerExtensions;
import android.os.*;
import android.system.*;
import android.view.*;
import android.widget.Magnifier;
import java.io.*;
import java.lang.reflect.Field;
import java.security.KeyStore;
import java.util.*;
import javax.net.ssl.*;

/** Calls that end in native code on a phone. */
public class Natives {
  private static final String PICTURE = "/sdcard/DCIM/Camera/picture.jpg";
  /** One pixel, shown for half a second. */
  private static final String GIF = "R0lGODlhAQABAIAAAP8AAP///yH5BAAyAAAALAAAAAABAAEAAAICRAEAOw==";

  private static Bitmap bitmap() {
    return Bitmap.createBitmap(8, 8, Bitmap.Config.ARGB_8888);
  }

  static void thumbnail(Main main) {
    View from = main.getWindow().getDecorView();
    Bundle options = ActivityOptions.makeThumbnailScaleUpAnimation(from, bitmap(), 0, 0).toBundle();
    main.startActivity(main.request.putExtra("do", "Components.battery"), options);
  }

  static void magnify(Main main) {
    Magnifier magnifier = new Magnifier(main.getWindow().getDecorView());
    magnifier.show(10, 10);
    magnifier.update();
    magnifier.dismiss();
    main.say(magnifier.getZoom() > 1);
  }

  static void copyWindow(Main main) {
    main.getWindow().getDecorView().setBackgroundColor(Color.BLUE);
    Bitmap copy = bitmap();
    PixelCopy.request(main.getWindow(), new Rect(300, 700, 400, 800), copy,
        result -> main.say(result + " " + Integer.toHexString(copy.getPixel(4, 4))), new Handler());
  }

  static void gif(Main main) {
    Movie movie = Movie.decodeStream(new ByteArrayInputStream(Base64.getDecoder().decode(GIF)));
    Bitmap frame = bitmap();
    movie.draw(new Canvas(frame), 0, 0);
    main.say(movie.width() + " " + movie.duration() + " " + Integer.toHexString(frame.getPixel(0, 0)));
    main.say(Movie.decodeFile(PICTURE));
  }

  /** Says the file's first line, and whether the picture in it shows what was drawn. */
  static void pdf(Main main) throws IOException {
    PdfDocument document = new PdfDocument();
    PdfDocument.Page page = document.startPage(new PdfDocument.PageInfo.Builder(64, 32, 1).create());
    page.getCanvas().drawRect(0, 0, 32, 32, new Paint());
    document.finishPage(page);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    document.writeTo(file);
    document.close();
    String text = file.toString("ISO-8859-1");
    int jpeg = text.indexOf("\u00ff\u00d8");
    Bitmap shown = BitmapFactory.decodeByteArray(file.toByteArray(), jpeg, file.size() - jpeg);
    boolean drawn = Color.red(shown.getPixel(8, 8)) < 9 && Color.red(shown.getPixel(56, 8)) > 246;
    main.say(text.substring(0, 8) + " " + drawn);
  }

  static void renderPdf(Main main) throws IOException {
    new PdfRenderer(ParcelFileDescriptor.open(new File(PICTURE), ParcelFileDescriptor.MODE_READ_ONLY));
  }

  static void files(Main main) throws Exception {
    String folder = main.getFilesDir() + "/made";
    Os.mkdir(folder, 0700);
    FileDescriptor file = Os.open(folder + "/a", OsConstants.O_RDWR | OsConstants.O_CREAT, 0600);
    Os.write(file, new byte[] {1, 2, 3}, 0, 3);
    FileDescriptor copy = Os.dup(file);
    Os.close(file);
    byte[] last = new byte[1];
    main.say(Os.lseek(copy, -1, OsConstants.SEEK_END) + " " + Os.read(copy, last, 0, 1) + " " + last[0]);
    Os.close(copy);
    Os.rename(folder + "/a", folder + "/b");
    Os.symlink("b", folder + "/link");
    main.say(Os.readlink(folder + "/link") + " " + Os.stat(folder + "/link").st_size + " "
        + OsConstants.S_ISLNK(Os.lstat(folder + "/link").st_mode));
    try {
      Os.stat(folder + "/a");
    } catch (ErrnoException missing) {
      main.say(OsConstants.errnoName(missing.errno));
    }
  }

  static void system(Main main) throws Exception {
    main.say(Os.uname().sysname + " " + Os.sysconf(OsConstants._SC_CLK_TCK) + " " + Os.statvfs("/data").f_bsize);
    main.say(Os.getpid() == android.os.Process.myPid());
    main.say(Os.inet_pton(OsConstants.AF_INET, "192.0.2.1") + " " + Os.inet_pton(OsConstants.AF_INET6, "192.0.2.1"));
  }

  static void exif(Main main) throws IOException {
    ExifInterface written = new ExifInterface(new File(PICTURE).getPath());
    written.setAttribute(ExifInterface.TAG_ORIENTATION, "6");
    written.saveAttributes();
    FileDescriptor file = new FileInputStream(PICTURE).getFD();
    main.say(ParcelFileDescriptor.dup(file).getStatSize() == new File(PICTURE).length());
    main.say(new ExifInterface(file).getAttribute(ExifInterface.TAG_ORIENTATION));
  }

  static void tls(Main main) throws Exception {
    SSLCertificateSocketFactory factory =
        (SSLCertificateSocketFactory) SSLCertificateSocketFactory.getInsecure(0, null);
    try (SSLSocket socket = (SSLSocket) factory.createSocket()) {
      factory.setHostname(socket, "backend.invalid");
      main.say(((SNIHostName) socket.getSSLParameters().getServerNames().get(0)).getAsciiName());
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init((KeyStore) null);
    X509TrustManager manager = (X509TrustManager) trust.getTrustManagers()[0];
    new X509TrustManagerExtensions(manager);
    KeyStore roots = KeyStore.getInstance("AndroidCAStore");
    roots.load(null);
    main.say(roots.getCertificateAlias(manager.getAcceptedIssuers()[0]).startsWith("system:"));
  }

  static void media(Main main) throws Exception {
    main.say(CamcorderProfile.get(CamcorderProfile.QUALITY_HIGH).videoFrameWidth + " "
        + CamcorderProfile.hasProfile(CamcorderProfile.QUALITY_2160P));
    main.say(main.getSystemService(AudioManager.class).getProperty(AudioManager.PROPERTY_OUTPUT_SAMPLE_RATE));
    main.say(Arrays.toString(main.getSystemService(CameraManager.class).getCameraIdList()));
  }

  static void describeCameras(Main main) throws Exception {
    CameraManager manager = main.getSystemService(CameraManager.class);
    for (String id : manager.getCameraIdList()) {
      CameraCharacteristics camera = manager.getCameraCharacteristics(id);
      main.say(camera.get(CameraCharacteristics.LENS_FACING) + " "
          + camera.get(CameraCharacteristics.SCALER_STREAM_CONFIGURATION_MAP).getOutputSizes(ImageFormat.JPEG)[0]);
    }
  }

  static void openCamera(Main main) throws Exception {
    main.getSystemService(CameraManager.class).openCamera("0", null, (android.os.Handler) null);
  }

  static void time(Main main) {
    android.text.format.Time time = new android.text.format.Time("Europe/Berlin");
    time.set(0);
    main.say(time.hour);
  }

  /** As old crash reporters do, it takes every public field for set. */
  static void inspect(Main main) throws IllegalAccessException {
    List<String> unset = new ArrayList<>();
    for (Field field : Configuration.class.getFields()) {
      if (field.get(main.getResources().getConfiguration()) == null) unset.add(field.getName());
    }
    for (Field field : Build.class.getFields()) field.get(null);
    main.say(unset);
  }

  /** As SDKs for ads do, it is ready for a missing class. The second time it is not. */
  static void loadCode(Main main) throws Exception {
    ClassLoader loader = new dalvik.system.DexClassLoader("plugin.jar", null, null, main.getClassLoader());
    try {
      loader.loadClass("test.plugin.First");
    } catch (ClassNotFoundException expected) {
      loader.loadClass(Main.class.getName());
      loader.loadClass("test.plugin.Second");
    }
  }

  static class Engine {
    static {
      System.loadLibrary("vulkan");
    }
  }

  /** The second use of a class whose initialiser failed. */
  static void initialiseTwice(Main main) {
    try {
      new Engine();
    } catch (UnsatisfiedLinkError first) {
      new Engine();
    }
  }
}
