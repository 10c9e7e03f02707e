package droidsweep.host.system.media;

import android.media.audiofx.AudioEffect;
import android.media.audiofx.Equalizer;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Audio effects keep what they are set to, and change no sound. The equalizer has the bands of Android's own. */
final class AudioEffects {
    private static final String EFFECT = "android.media.audiofx.AudioEffect#";
    private static final int[] CENTRES_HZ = {60, 230, 910, 3_600, 14_000};
    private static final int[] EDGES_HZ = {30, 120, 460, 1_800, 7_000, 20_000};
    private static final short MAX_MILLIBELS = 1_500;
    private static final List<String> PRESETS =
            List.of("Normal", "Classical", "Dance", "Flat", "Folk", "Heavy Metal", "Hip Hop", "Jazz", "Pop", "Rock");

    private record Parameter(AudioEffect effect, ByteBuffer key) {}

    private static final Map<Parameter, byte[]> values = new HashMap<>();

    private AudioEffects() {}

    static void install() {
        Patches.replace("android.media.audiofx.Visualizer#getCaptureSizeRange", call -> new int[] {128, 1024});
        Patches.replace("android.media.audiofx.Visualizer#getMaxCaptureRate", call -> 20_000);
        Patches.replace(EFFECT + "native_setParameter", call -> set(call.self(), call.arg(1), call.arg(3)));
        Patches.replace(EFFECT + "native_getParameter", call -> get(call.self(), call.arg(1), call.arg(3)));
        Events.PROCESS_END.add(values::clear);
    }

    private static synchronized int set(AudioEffect effect, byte[] key, byte[] value) {
        values.put(new Parameter(effect, ByteBuffer.wrap(key.clone())), value.clone());
        return AudioEffect.SUCCESS;
    }

    /** Returns the size of the answer, which is zeros for a parameter that was never set. */
    private static synchronized int get(AudioEffect effect, byte[] key, byte[] answer) {
        byte[] value = values.getOrDefault(new Parameter(effect, ByteBuffer.wrap(key)), new byte[0]);
        System.arraycopy(Arrays.copyOf(value, answer.length), 0, answer, 0, answer.length);
        if (effect instanceof Equalizer) describeEqualizer(inNativeOrder(key), inNativeOrder(answer));
        return answer.length;
    }

    private static void describeEqualizer(ByteBuffer key, ByteBuffer answer) {
        int parameter = key.getInt();
        int argument = key.hasRemaining() ? key.getInt() : 0;
        int band = Math.max(0, Math.min(argument, CENTRES_HZ.length - 1));
        switch (parameter) {
            case Equalizer.PARAM_NUM_BANDS -> answer.putShort((short) CENTRES_HZ.length);
            case Equalizer.PARAM_LEVEL_RANGE ->
                answer.putShort((short) -MAX_MILLIBELS).putShort(MAX_MILLIBELS);
            case Equalizer.PARAM_CENTER_FREQ -> answer.putInt(CENTRES_HZ[band] * 1000);
            case Equalizer.PARAM_BAND_FREQ_RANGE ->
                answer.putInt(EDGES_HZ[band] * 1000).putInt(EDGES_HZ[band + 1] * 1000);
            case Equalizer.PARAM_GET_BAND ->
                answer.putShort((short) Arrays.stream(EDGES_HZ, 1, CENTRES_HZ.length)
                        .filter(edge -> edge * 1000 < argument)
                        .count());
            case Equalizer.PARAM_GET_NUM_OF_PRESETS -> answer.putShort((short) PRESETS.size());
            case Equalizer.PARAM_GET_PRESET_NAME ->
                answer.put(PRESETS.get(argument).getBytes(StandardCharsets.ISO_8859_1));
            default -> {}
        }
    }

    private static ByteBuffer inNativeOrder(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
}
