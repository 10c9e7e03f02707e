package droidsweep.host;

import droidsweep.host.actions.Actions;
import droidsweep.host.actions.LifecycleActions;
import droidsweep.host.actions.Request;
import droidsweep.host.activity.Activities;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.jni.Libraries;
import droidsweep.host.loading.Coverage;
import droidsweep.host.process.AppProcess;
import droidsweep.host.process.Disk;
import droidsweep.host.runtime.Channel;
import droidsweep.host.runtime.Logcat;
import droidsweep.host.runtime.Notices;
import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.runtime.ResetOptions;
import droidsweep.host.threads.Gate;
import droidsweep.host.threads.MainLoop;
import droidsweep.host.threads.Scheduler;
import droidsweep.host.threads.Watchdog;
import droidsweep.host.time.Clock;
import droidsweep.host.tree.ForeignView;
import droidsweep.host.window.Painter;
import droidsweep.host.window.Phone;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.Locale;
import org.json.JSONException;
import org.json.JSONObject;

/** The protocol: one JSON command on a line of the {@link Channel}, and one JSON reply. */
final class Server {
    private interface Work {
        void run() throws Exception;
    }

    private final Observer observer = new Observer();
    private final Watchdog watchdog = new Watchdog(this::abandon);
    private boolean settled;

    /** Comes before the scheduler is installed, which would take the watchdog for a thread of the app. */
    Server() {
        watchdog.start();
    }

    void serve() throws IOException, JSONException {
        System.setIn(InputStream.nullInputStream());
        Logcat.takeStandardStreams();
        for (String line = Channel.receive(); line != null; ) {
            JSONObject command = new JSONObject(line);
            MainLoop.beginCommand();
            StringBuilder reply =
                    switch (command.getString("do")) {
                        case "reset" -> reset(command);
                        case "hold" -> hold(command.getString("site"));
                        case "save" -> save(new File(command.getString("saved")));
                        case "screenshot" -> screenshot();
                        default -> perform(command);
                    };
            line = Channel.exchange(reply.append('}').toString());
        }
    }

    private StringBuilder reset(JSONObject command) throws JSONException {
        ResetOptions.current =
                new ResetOptions(command.getString("permissions"), command.getLong("seed"), command.getBoolean("cold"));
        Phone.current = Phone.of(command.getJSONObject("phone"));
        File saved = new File(command.getString("saved"));
        AppProcess.wipe(Disk.Contents.valueOf(command.getString("files").toUpperCase(Locale.ROOT)), saved);
        Clock.advanceTo(command.optLong("now"));
        if (command.optBoolean("once")) Disk.empty(saved);
        Coverage.clear();
        Notices.drain();
        Logcat.drain();
        boolean launch = command.getBoolean("launch");
        return observe(() -> {
            if (launch) LifecycleActions.launch();
            settled = Actions.settle();
        });
    }

    private static StringBuilder hold(String site) {
        Gate.hold(site);
        return new StringBuilder("{");
    }

    private StringBuilder save(File saved) {
        StringBuilder reply = observe(LifecycleActions::killInBackground);
        Disk.save(saved);
        return reply.append(",\"now\":").append(Clock.now());
    }

    private StringBuilder perform(JSONObject command) throws JSONException {
        String kind = command.getString("do");
        boolean approximate = command.optBoolean("approximate");
        Actions.Handler handler = Actions.find(kind, approximate);
        if (handler == null) throw new IllegalArgumentException("no handler for " + kind);
        Request request = new Request(command, observer.shown(), command.optInt("position", -1));
        return observe(() -> {
            Painter.hurry();
            handler.perform(request);
            if (approximate || !command.optBoolean("settle", true)) {
                Actions.finishFrames();
                settled = approximate;
            } else {
                settled = Actions.settle();
            }
        });
    }

    private StringBuilder screenshot() {
        StringBuilder reply = new StringBuilder("{\"png\":\"");
        ForeignScreen foreign = Activities.foreign();
        guard(() -> reply.append(Base64.getEncoder().encodeToString(Painter.screenshot(canvas -> {
            if (foreign != null) ForeignView.draw(foreign, canvas);
        }))));
        return reply.append('"');
    }

    private StringBuilder observe(Work work) {
        settled = true;
        StringBuilder screen = new StringBuilder();
        if (!ProcessExit.isPending()) guard(work);
        guard(() -> {
            observer.look();
            observer.writeScreen(screen);
        });
        StringBuilder reply = new StringBuilder("{\"settled\":").append(settled).append(screen);
        ProcessExit.Cause cause = ProcessExit.pending();
        if (cause != null) {
            if (cause.thrown() instanceof OutOfMemoryError) abandon();
            observer.writeExit(reply.append(",\"dead\":true"), cause);
            AppProcess.kill();
            Activities.clear();
        }
        observer.writeCoverageAndNotices(reply);
        return needsRestart() ? reply.append(",\"restart\":true") : reply;
    }

    /** Whether earlier processes left stuck threads, or so much on the heap that the app could run out of memory. */
    private static boolean needsRestart() {
        Runtime runtime = Runtime.getRuntime();
        return Scheduler.hasStuckOrphans()
                || Libraries.isSpent()
                || runtime.totalMemory() > runtime.maxMemory() / 8 * 5;
    }

    /** Runs work that enters the app's code: whatever it throws is a crash of the main thread. */
    private void guard(Work work) {
        watchdog.watch(true);
        try {
            work.run();
        } catch (Throwable thrown) {
            ProcessExit.crash(Thread.currentThread(), thrown);
        }
        watchdog.watch(false);
    }

    /** Reports a death that this JVM cannot recover from, and ends it. */
    private void abandon() {
        synchronized (Channel.class) { // No other line may follow.
            try {
                StringBuilder reply = new StringBuilder("{\"settled\":true,\"dead\":true,\"ended\":true");
                observer.writeExit(reply, ProcessExit.pending());
                observer.writeCoverageAndNotices(reply);
                Channel.send(reply.append('}').toString());
            } catch (IOException nobodyListens) {
                // Ending is all that is left to do.
            } finally {
                Runtime.getRuntime().halt(0);
            }
        }
    }
}
