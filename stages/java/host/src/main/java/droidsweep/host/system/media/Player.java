package droidsweep.host.system.media;

import android.media.MediaPlayer;
import android.os.Handler;
import android.os.Looper;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.network.Connectivity;
import droidsweep.host.system.storage.SampleFiles;
import droidsweep.host.threads.AppClock;
import java.io.IOException;
import java.lang.ref.WeakReference;

/** The native half of one MediaPlayer: its documented states, on virtual time. Nothing is decoded. */
final class Player {
    enum State {
        IDLE,
        INITIALIZED,
        PREPARING,
        PREPARED,
        STARTED,
        PAUSED,
        COMPLETED,
        STOPPED,
        ERROR,
        RELEASED
    }

    private static final int PREPARED = 1;
    private static final int COMPLETE = 2;
    private static final int SEEK_COMPLETE = 4;
    private static final int ERROR = 100;
    private static final int INVALID_OPERATION = -38;
    private static final int LATENCY_MS = 20;
    private static final int STREAM_MS = 3_600_000;

    private final WeakReference<MediaPlayer> owner;
    private final Handler handler = new Handler(Looper.getMainLooper());
    private final Runnable end = this::reachEnd;
    private State state = State.IDLE;
    /** Negative if the source cannot be played. */
    private int duration;

    private int position;
    private long startedAt;
    boolean looping;

    Player(MediaPlayer owner) {
        this.owner = new WeakReference<>(owner);
    }

    void openFile(long bytes) {
        open(bytes <= 0 ? -1 : (int) Math.min(Math.max(bytes / SampleFiles.SOUND_BYTES_PER_MS, 1), STREAM_MS));
    }

    void openStream() {
        open(Connectivity.reachesHosts() ? STREAM_MS : -1);
    }

    void prepare() throws IOException {
        require(State.INITIALIZED, State.STOPPED);
        state = duration < 0 ? State.ERROR : State.PREPARED;
        if (duration < 0) throw new IOException("Prepare failed.: status=0x1");
        post(PREPARED, 0, 0);
    }

    void prepareAsync() {
        require(State.INITIALIZED, State.STOPPED);
        state = State.PREPARING;
        handler.postDelayed(
                () -> {
                    if (duration < 0) {
                        fail(MediaPlayer.MEDIA_ERROR_UNKNOWN, Integer.MIN_VALUE);
                    } else {
                        state = State.PREPARED;
                        post(PREPARED, 0, 0);
                    }
                },
                LATENCY_MS);
    }

    void start() {
        if (!isReady() || state == State.STARTED) return;
        if (state == State.COMPLETED && position >= duration) position = 0;
        state = State.STARTED;
        playFrom(position);
    }

    void pause() {
        if (!isReady() || state != State.STARTED) return;
        position = position();
        enter(State.PAUSED);
    }

    void stop() {
        if (state != State.STOPPED && state != State.PREPARING && !isReady()) return;
        position = 0;
        enter(State.STOPPED);
    }

    void seek(long millis) {
        if (!isReady()) return;
        position = (int) Math.max(0, Math.min(millis, duration));
        if (state == State.STARTED) playFrom(position);
        post(SEEK_COMPLETE, 0, 0);
    }

    void reset() {
        checkAlive();
        position = 0;
        looping = false;
        enter(State.IDLE);
    }

    void release() {
        enter(State.RELEASED);
    }

    boolean isPlaying() {
        checkAlive();
        return state == State.STARTED;
    }

    int position() {
        return isPlaying() ? (int) Math.min(duration, position + AppClock.uptimeMillis() - startedAt) : position;
    }

    int duration() {
        return state == State.STOPPED || isReady() ? duration : 0;
    }

    void checkAlive() {
        if (state == State.RELEASED) throw PlatformExceptions.mark(new IllegalStateException());
    }

    private void open(int millis) {
        require(State.IDLE, State.ERROR);
        duration = millis;
        state = State.INITIALIZED;
    }

    private void playFrom(int millis) {
        position = millis;
        startedAt = AppClock.uptimeMillis();
        handler.removeCallbacks(end);
        handler.postDelayed(end, duration - position);
    }

    private void reachEnd() {
        if (looping) {
            playFrom(0);
            return;
        }
        position = duration;
        state = State.COMPLETED;
        post(COMPLETE, 0, 0);
    }

    /** A call in the wrong state is reported to the error listener, and not thrown. */
    private boolean isReady() {
        checkAlive();
        boolean ready = state.compareTo(State.PREPARED) >= 0 && state.compareTo(State.COMPLETED) <= 0;
        if (!ready && state != State.ERROR) fail(INVALID_OPERATION, 0);
        return ready;
    }

    private void require(State one, State other) {
        if (state != one && state != other) throw PlatformExceptions.mark(new IllegalStateException());
    }

    private void fail(int what, int extra) {
        enter(State.ERROR);
        post(ERROR, what, extra);
    }

    private void enter(State next) {
        state = next;
        handler.removeCallbacksAndMessages(null);
    }

    private void post(int event, int what, int extra) {
        MediaPlayer player = owner.get();
        Handler events = player == null ? null : Reflect.get(player, "mEventHandler");
        if (events != null) events.sendMessageDelayed(events.obtainMessage(event, what, extra), LATENCY_MS);
    }
}
