package droidsweep.host.system.media;

import android.media.AudioRecord;
import android.media.AudioTrack;
import android.os.SystemClock;
import droidsweep.host.process.Disk;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.system.permissions.Permissions;
import droidsweep.host.system.storage.SampleFiles;
import droidsweep.host.threads.Scheduler;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Recording and raw playback. The microphone hears silence, and a stream takes the time that its samples last. */
final class AudioStreams {
    private static final String RECORDER = "android.media.MediaRecorder#";
    private static final int RECORDING_MS = 1_000;

    private static final Map<Object, Object> outputs = new ConcurrentHashMap<>();

    private AudioStreams() {}

    static void install() {
        Patches.replace(
                "android.media.AudioRecord#read",
                call -> pace(call, call.<AudioRecord>self().getSampleRate()));
        Patches.replace("android.media.AudioTrack#write", call -> {
            AudioTrack track = call.self();
            return track.getPlayState() == AudioTrack.PLAYSTATE_PLAYING
                    ? pace(call, track.getSampleRate())
                    : call.proceed();
        });
        Patches.run(RECORDER + "setAudioSource", call -> {
            if (!Permissions.has("RECORD_AUDIO"))
                throw PlatformExceptions.mark(new RuntimeException("setAudioSource failed."));
            call.proceed();
        });
        Patches.run(RECORDER + "setOutputFile", call -> {
            call.proceed();
            if (call.arg(0) != null) outputs.put(call.self(), call.arg(0));
        });
        Patches.run(RECORDER + "prepare", call -> {
            record(outputs.get(call.self()));
            call.proceed();
        });
        Events.PROCESS_END.add(outputs::clear);
    }

    /** Without the wait, a loop that feeds or drains a stream would never give up its turn. */
    private static Object pace(Call call, int samplesPerSecond) throws Throwable {
        int samples = (Integer) call.proceed();
        if (!Scheduler.onMainThread())
            SystemClock.sleep(Math.max(10, samples * 500L / Math.max(samplesPerSecond, 8_000)));
        return samples;
    }

    private static void record(Object output) throws IOException {
        if (output == null) throw new IOException("No valid output file");
        byte[] sound = SampleFiles.silence(RECORDING_MS);
        if (output instanceof FileDescriptor open) {
            new FileOutputStream(open).write(sound);
            return;
        }
        try (OutputStream file = new FileOutputStream(Disk.locate(output.toString()))) {
            file.write(sound);
        }
    }
}
