package droidsweep.host.system.storage;

import android.content.ClipDescription;
import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Paint;
import droidsweep.host.runtime.Framework;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The files that shared storage starts with, and those that pickers and other apps return. */
public final class SampleFiles {
    public static final String PICTURE = "DCIM/Camera/picture.jpg";
    public static final String SONG = "Music/song.mp3";
    public static final String TONE = "Ringtones/tone.mp3";
    public static final int WIDTH = 640;
    public static final int HEIGHT = 480;
    /** At 32 kbit/s. */
    public static final int SOUND_BYTES_PER_MS = 4;

    private static final String TEXT = "Documents/notes.txt";
    private static final int MP3_FRAME = 104;
    private static final List<String> FOLDERS = List.of(
            "Alarms",
            "Android/data",
            "Android/media",
            "Android/obb",
            "Download",
            "Movies",
            "Notifications",
            "Pictures",
            "Podcasts");
    private static final Map<String, byte[]> made = new HashMap<>();

    private SampleFiles() {}

    static void putOnSdCard() {
        if (new File(SharedStorage.root(), FOLDERS.get(0)).exists()) return;
        for (String folder : FOLDERS) new File(SharedStorage.root(), folder).mkdirs();
        if (Framework.API >= 31)
            List.of("Audiobooks", "Recordings").forEach(name -> new File(SharedStorage.root(), name).mkdir());
        write(PICTURE, made.computeIfAbsent(PICTURE, name -> encode(picture(0), Bitmap.CompressFormat.JPEG)));
        write(SONG, made.computeIfAbsent(SONG, name -> silence(65_000)));
        write(TONE, made.computeIfAbsent(TONE, name -> silence(2_000)));
        write(TEXT, "Buy milk\nCall Ada\n".getBytes(StandardCharsets.UTF_8));
    }

    /**
     * A file in shared storage that suits a MIME type, which may have wildcards. A type with no sample gets a line of
     * text.
     */
    public static File ofType(String type) {
        String wanted = type == null ? "*/*" : type.toLowerCase(Locale.ROOT);
        return SharedStorage.asSystem(() -> {
            for (String name : List.of(TEXT, PICTURE, SONG)) {
                File file = new File(SharedStorage.root(), name);
                if (file.exists() && ClipDescription.compareMimeTypes(MimeTypes.of(name), wanted)) return file;
            }
            String extension = MimeTypes.extensionOf(wanted.equals("video/*") ? "video/mp4" : wanted);
            byte[] content = wanted.startsWith("image/")
                    ? encode(picture(0), Bitmap.CompressFormat.PNG)
                    : "sample\n".getBytes(StandardCharsets.UTF_8);
            return write("Download/sample." + (extension == null ? "bin" : extension), content);
        });
    }

    /** What a download that broke off leaves: a file that is named like a sample, and holds nothing. */
    public static File emptyLike(File sample) {
        return write("Download/" + emptyName(sample), new byte[0]);
    }

    public static String emptyName(File sample) {
        return sample.getName().replaceFirst("^[^.]*", "empty");
    }

    /** A second file like a sample, which the app may have deleted. */
    public static File copyOf(File sample) {
        byte[] content =
                SharedStorage.asSystem(() -> sample.exists() ? Files.readAllBytes(sample.toPath()) : new byte[0]);
        return write("Download/second-" + sample.getName(), content);
    }

    /** Each number gives another picture. */
    public static Bitmap picture(int number) {
        Bitmap picture = Bitmap.createBitmap(WIDTH, HEIGHT, Bitmap.Config.ARGB_8888);
        picture.eraseColor(Color.HSVToColor(new float[] {(200 + 47 * number) % 360, 0.5f, 0.9f}));
        Paint paint = new Paint();
        paint.setColor(Color.WHITE);
        Canvas canvas = new Canvas(picture);
        canvas.drawCircle(80 + 37 * number % (WIDTH - 160), HEIGHT / 3f, 60, paint);
        // Detail makes the file as large as a small photo. Libraries take a JPEG of less than 5,000 bytes for damaged.
        for (int x = 0; x < WIDTH; x += 7) canvas.drawLine(x, HEIGHT, WIDTH / 2f, HEIGHT / 2f, paint);
        return picture;
    }

    public static byte[] encode(Bitmap picture, Bitmap.CompressFormat format) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        picture.compress(format, 80, bytes);
        return bytes.toByteArray();
    }

    /** Empty frames of MPEG-1 layer 3, mono, 44.1 kHz. */
    public static byte[] silence(int millis) {
        byte[] header = {(byte) 0xff, (byte) 0xfb, 0x10, (byte) 0xc0};
        byte[] sound = new byte[millis * SOUND_BYTES_PER_MS / MP3_FRAME * MP3_FRAME];
        for (int at = 0; at < sound.length; at += MP3_FRAME) System.arraycopy(header, 0, sound, at, header.length);
        return sound;
    }

    /** {@code name} is a path below /sdcard. */
    public static File write(String name, byte[] content) {
        File file = new File(SharedStorage.root(), name);
        return SharedStorage.asSystem(() -> {
            file.getParentFile().mkdirs();
            Files.write(file.toPath(), content);
            return file;
        });
    }
}
