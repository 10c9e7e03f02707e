package droidsweep.host.system.graphics;

import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import android.graphics.Canvas;
import android.graphics.Movie;
import android.graphics.Paint;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Pattern;

/** android.graphics.Movie. Departure: a GIF always shows its first frame. */
public final class Gifs {
    private record Gif(Bitmap frame, int millis) {}

    private static final String MOVIE = "android.graphics.Movie#";
    /** A frame's graphic control extension, whose delay is in hundredths of a second, the low byte first. */
    private static final Pattern DELAY = Pattern.compile("(?s)\\x21\\xF9\\x04.(.)(.).\\x00");

    private static final Map<Object, Gif> gifs = Collections.synchronizedMap(new WeakHashMap<>());

    private Gifs() {}

    public static void install() {
        Patches.replace(
                MOVIE + "decodeByteArray",
                call -> decode(Arrays.copyOfRange(call.<byte[]>arg(0), call.flags(1), call.flags(1) + call.flags(2))));
        Patches.replace(MOVIE + "decodeStream", call -> {
            try {
                return call.arg(0) == null
                        ? null
                        : decode(call.<InputStream>arg(0).readAllBytes());
            } catch (IOException unreadable) {
                return null;
            }
        });
        Patches.replace(MOVIE + "width", call -> frame(call).getWidth());
        Patches.replace(MOVIE + "height", call -> frame(call).getHeight());
        Patches.replace(MOVIE + "isOpaque", call -> !frame(call).hasAlpha());
        Patches.replace(MOVIE + "duration", call -> gifs.get(call.self()).millis());
        Patches.run(
                MOVIE + "draw",
                call -> call.<Canvas>arg(0)
                        .drawBitmap(frame(call), call.<Float>arg(1), call.<Float>arg(2), call.first(Paint.class)));
    }

    private static Bitmap frame(Call call) {
        return gifs.get(call.self()).frame();
    }

    /** Null for what is no GIF. */
    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static Movie decode(byte[] data) {
        String bytes = new String(data, StandardCharsets.ISO_8859_1);
        Bitmap frame = bytes.startsWith("GIF") ? BitmapFactory.decodeByteArray(data, 0, data.length) : null;
        if (frame == null) return null;
        int hundredths = DELAY.matcher(bytes)
                .results()
                .mapToInt(delay -> delay.group(1).charAt(0) | delay.group(2).charAt(0) << 8)
                .sum();
        Movie movie = Reflect.make(Movie.class, 1L);
        gifs.put(movie, new Gif(frame, 10 * hundredths));
        return movie;
    }
}
