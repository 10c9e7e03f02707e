package droidsweep.host.runtime;

import java.util.ArrayList;
import java.util.List;

/** Moments at which the parts of the host set up and clean up. Listeners run on the main thread, in the order added. */
public enum Events {
    /** Once per JVM, when all patches are in place and framework code may run. */
    BOOT,
    /** The device goes back to its factory state. The app's process has ended, and the disk is empty. */
    WIPE,
    /** The user clears the app's data. Its process has ended. */
    CLEAR_DATA,
    /** The user stops the app by force, which on a phone also cancels its alarms and notifications. */
    FORCE_STOP,
    /** A process has its ActivityThread, and none of the app's code has run. */
    PROCESS_START,
    /** The process has ended, for whatever reason. Drop every reference to its objects. */
    PROCESS_END;

    private final List<Runnable> listeners = new ArrayList<>();

    public void add(Runnable listener) {
        listeners.add(listener);
    }

    public void fire() {
        for (Runnable listener : listeners) listener.run();
    }
}
