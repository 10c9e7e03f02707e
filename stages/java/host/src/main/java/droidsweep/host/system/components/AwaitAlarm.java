package droidsweep.host.system.components;

import droidsweep.host.actions.Actions;
import droidsweep.host.actions.LifecycleActions;
import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.time.Clock;

/** The action await-alarm. The process ends first, so that hours can pass with none of the app's timers due. */
public final class AwaitAlarm {
    private AwaitAlarm() {}

    public static void install() {
        Actions.register("await-alarm", request -> {
            if (nextWake() == Clock.NEVER) return;
            LifecycleActions.killInBackground();
            if (!ProcessExit.isPending() && nextWake() != Clock.NEVER) Clock.advanceTo(nextWake());
        });
    }

    private static long nextWake() {
        return Math.min(Alarms.next(), Jobs.next());
    }
}
