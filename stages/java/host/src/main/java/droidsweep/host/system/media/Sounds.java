package droidsweep.host.system.media;

import android.media.AudioManager;
import android.media.MediaDataSource;
import android.media.MediaMetadataRetriever;
import android.media.MediaPlayer;
import android.media.PlaybackParams;
import android.media.SoundPool;
import android.media.UnsupportedSchemeException;
import android.speech.tts.TextToSpeech;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.Callbacks;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Connects MediaPlayer to {@link Player}, and gives the lesser ways of making sound their callbacks. */
public final class Sounds {
    private static final String PLAYER = "android.media.MediaPlayer#";
    private static final String SPEECH = "android.speech.tts.TextToSpeech#";
    private static final String AUDIO = "android.media.AudioManager#";
    private static final int MAX_VOLUME = 15;
    private static final int SAMPLE_RATE = 48_000;
    private static final Map<String, String> OUTPUT = Map.of(
            AudioManager.PROPERTY_OUTPUT_SAMPLE_RATE,
            String.valueOf(SAMPLE_RATE),
            AudioManager.PROPERTY_OUTPUT_FRAMES_PER_BUFFER,
            "256");

    private static final Map<Integer, Integer> volumes = new ConcurrentHashMap<>();
    private static final Map<MediaPlayer, Player> players = new ConcurrentHashMap<>();
    private static final Map<SoundPool, SoundPool.OnLoadCompleteListener> pools = new ConcurrentHashMap<>();

    private Sounds() {}

    public static void install() {
        installPlayer();
        Patches.run(
                "android.media.SoundPool#setOnLoadCompleteListener",
                call -> pools.compute(call.self(), (pool, old) -> call.arg(0)));
        Patches.replace("android.media.SoundPool#load", call -> {
            int id = (Integer) call.proceed();
            SoundPool pool = call.self();
            Callbacks.onMainThread(1, () -> {
                if (pools.containsKey(pool)) pools.get(pool).onLoadComplete(pool, id, 0);
            });
            return id;
        });
        Patches.replace(
                "android.media.MediaMetadataRetriever#extractMetadata",
                call -> call.flags(0) == MediaMetadataRetriever.METADATA_KEY_DURATION ? "65000" : null);
        Patches.run(
                SPEECH + "initTts",
                call -> Callbacks.onMainThread(1, () -> Reflect.call(call.self(), "dispatchOnInit", 0)));
        Patches.replace(SPEECH + "isLanguageAvailable", call -> TextToSpeech.LANG_AVAILABLE);
        Events.PROCESS_END.add(() -> {
            players.clear();
            pools.clear();
        });
        Patches.replace(AUDIO + "getStreamMaxVolume", call -> MAX_VOLUME);
        Patches.replace(AUDIO + "getStreamVolume", call -> volumes.getOrDefault(call.<Integer>arg(0), MAX_VOLUME / 2));
        Patches.run(
                AUDIO + "setStreamVolume",
                call -> volumes.put(call.arg(0), Math.max(0, Math.min(call.flags(1), MAX_VOLUME))));
        Patches.replace(AUDIO + "getProperty", call -> OUTPUT.get(call.<String>arg(0)));
        Patches.replace("android.media.AudioTrack#getNativeOutputSampleRate", call -> SAMPLE_RATE);
        Patches.run("android.media.MediaDrm#native_setup", call -> {
            throw new UnsupportedSchemeException("Failed to instantiate drm object.")
                    .initCause(new DeviceLimit("it needs a DRM scheme"));
        });
        Events.WIPE.add(volumes::clear);
        AudioEffects.install();
        MediaSessions.install();
        AudioStreams.install();
    }

    private static void installPlayer() {
        Patches.useRealCode("android.media.MediaPlayer");
        Patches.skip(
                PLAYER + "scanInternalSubtitleTracks",
                PLAYER + "setSubtitleAnchor",
                "android.os.FileUtils#convertToModernFd");
        // The event handler drops all events while this is 0.
        Patches.run(PLAYER + "native_setup", call -> Reflect.set(call.self(), "mNativeContext", 1L));
        Patches.run(PLAYER + "_setDataSource", call -> player(call).openFile(sizeOf(call)));
        Patches.run(PLAYER + "nativeSetDataSource", call -> {
            if (!call.<String>arg(1).matches("(?is)(https?|rtsp):.*")) {
                throw new IOException("setDataSource failed.: status=0x80000000");
            }
            player(call).openStream();
        });
        Patches.run(PLAYER + "_prepare", call -> player(call).prepare());
        Patches.run(PLAYER + "prepareAsync", call -> player(call).prepareAsync());
        Patches.run(PLAYER + "_start", call -> player(call).start());
        Patches.run(PLAYER + "_pause", call -> player(call).pause());
        Patches.run(PLAYER + "_stop", call -> player(call).stop());
        Patches.run(PLAYER + "_seekTo", call -> player(call).seek(call.arg(0)));
        Patches.run(PLAYER + "_reset", call -> player(call).reset());
        Patches.run(PLAYER + "_release", call -> {
            player(call).release();
            Reflect.set(call.self(), "mNativeContext", 0L);
        });
        Patches.run(PLAYER + "setLooping", call -> player(call).looping = call.arg(0));
        Patches.replace(PLAYER + "isLooping", call -> player(call).looping);
        Patches.replace(PLAYER + "isPlaying", call -> player(call).isPlaying());
        Patches.replace(PLAYER + "getCurrentPosition", call -> player(call).position());
        Patches.replace(PLAYER + "getDuration", call -> player(call).duration());
        Patches.replace(PLAYER + "getAudioSessionId", call -> 1);
        Patches.replace(
                PLAYER + "getPlaybackParams",
                call -> new PlaybackParams().allowDefaults().setSpeed(1).setPitch(1));
        Patches.replace(PLAYER + "setParameter", call -> true);
    }

    private static Player player(Call call) {
        return players.computeIfAbsent(call.self(), Player::new);
    }

    private static long sizeOf(Call call) throws IOException {
        if (call.arg(0) instanceof MediaDataSource source) return Math.abs(source.getSize());
        return Math.min(
                call.<Long>arg(2),
                new FileInputStream(call.<FileDescriptor>arg(0)).getChannel().size());
    }
}
