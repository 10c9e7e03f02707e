package droidsweep.host.actions;

import droidsweep.host.activity.Activities;
import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.threads.Gate;
import droidsweep.host.threads.MainLoop;
import droidsweep.host.window.Painter;
import java.util.HashMap;
import java.util.Map;

/** The handlers of actions, by kind. They run on the main thread, outside any message; settling follows them. */
public final class Actions {
    public interface Handler {
        void perform(Request request) throws Exception;
    }

    /** A user's pause between two actions. */
    private static final int SETTLE_MS = 1_000;
    /** While a site is held the user is quick, and so can act before a delayed post runs. */
    private static final int HOLDING_SETTLE_MS = 400;

    private static final int FRAME_MS = 16;
    private static final int MAX_FRAMES = 8;
    private static final int MAX_ROUNDS = 5;

    private static final Map<String, Handler> faithful = new HashMap<>();
    private static final Map<String, Handler> approximate = new HashMap<>();

    private Actions() {}

    public static void register(String kind, Handler handler) {
        faithful.put(kind, handler);
    }

    static void registerApproximate(String kind, Handler handler) {
        approximate.put(kind, handler);
    }

    /** Null if there is none. */
    public static Handler find(String kind, boolean isApproximate) {
        return (isApproximate ? approximate : faithful).get(kind);
    }

    /**
     * Lets a second pass, and another if a new screen came up late in it. Returns false if the app never came to rest.
     */
    public static boolean settle() {
        int pause = Gate.isHolding() ? HOLDING_SETTLE_MS : SETTLE_MS;
        for (int round = 0; round < MAX_ROUNDS; round++) {
            Painter.hurry();
            MainLoop.pass(pause / 2);
            int transitions = Activities.transitions();
            MainLoop.pass(pause / 2);
            finishFrames();
            if (Activities.transitions() == transitions || ProcessExit.isPending()) return !MainLoop.isOverdue();
        }
        return false;
    }

    /** Runs what is due now and the frames that it asks for, but waits for nothing. */
    public static void finishFrames() {
        MainLoop.pass(0);
        for (int frames = 0; frames < MAX_FRAMES && !ProcessExit.isPending() && Painter.isFrameAwaited(); frames++) {
            MainLoop.pass(FRAME_MS);
        }
    }
}
