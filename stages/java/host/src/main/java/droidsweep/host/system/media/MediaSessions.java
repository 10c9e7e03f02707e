package droidsweep.host.system.media;

import android.content.Intent;
import android.media.session.MediaSession;
import android.view.KeyEvent;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.packages.PackageService;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Media sessions. Each relays between the app's session and the app's own controllers. */
final class MediaSessions {
    private static final String COMMANDS =
            "prepare prepareFromMediaId prepareFromSearch prepareFromUri play playFromMediaId "
                    + "playFromSearch playFromUri pause stop next previous fastForward rewind seekTo rate";

    private final Map<String, Object> state = new HashMap<>();
    private final List<Object> listeners = new CopyOnWriteArrayList<>();
    private final Binders.Service session = new Binders.Service("android.media.session.ISession");
    private final Binders.Service controller = new Binders.Service("android.media.session.ISessionController");

    private MediaSessions(Object callback, String tag) {
        session.on("getController", call -> controller.proxy())
                .on(
                        "getBinderForSetQueue",
                        call -> Reflect.make(
                                Reflect.type("android.media.session.ParcelableListBinder"),
                                MediaSession.QueueItem.class,
                                (Consumer<List<MediaSession.QueueItem>>)
                                        queue -> set("Queue", PackageService.slice(queue))))
                .run(
                        "destroy destroySession",
                        call -> listeners.forEach(listener -> Reflect.call(listener, "onSessionDestroyed")));
        for (String property : List.of("Metadata", "PlaybackState", "Queue", "QueueTitle", "Extras")) {
            session.run("set" + property, call -> set(property, call.arg(0)));
            controller.on("get" + property, call -> state.get(property));
        }
        controller
                .on("getPackageName", call -> InstalledApp.name())
                .on("getTag", call -> tag)
                .run("registerCallback registerCallbackListener", call -> listeners.add(call.arg(1)))
                .run("unregisterCallback unregisterCallbackListener", call -> listeners.remove(call.<Object>arg(0)))
                .on(
                        "sendMediaButton",
                        call -> relay(
                                callback,
                                "onMediaButtonFromController",
                                InstalledApp.name(),
                                new Intent(Intent.ACTION_MEDIA_BUTTON)
                                        .putExtra(Intent.EXTRA_KEY_EVENT, call.first(KeyEvent.class))));
        for (String command : COMMANDS.split(" ")) {
            String name = "on" + Character.toUpperCase(command.charAt(0)) + command.substring(1);
            controller.run(command, call -> relay(callback, name, call.args()));
        }
        Map.of(
                        "sendCommand",
                        "onCommand",
                        "sendCustomAction",
                        "onCustomAction",
                        "skipToQueueItem",
                        "onSkipToTrack",
                        "setPlaybackSpeed",
                        "onSetPlaybackSpeed")
                .forEach((command, name) -> controller.run(command, call -> relay(callback, name, call.args())));
    }

    static void install() {
        Patches.useRealCode("android.media.session.*");
        Patches.replace(
                "android.hardware.display.DisplayManagerGlobal#getWifiDisplayStatus",
                call -> new android.hardware.display.WifiDisplayStatus());
        Binders.service("media_session", "android.media.session.ISessionManager")
                .on("createSession", call -> new MediaSessions(call.arg(1), call.arg(2)).session.proxy());
    }

    private void set(String property, Object value) {
        state.put(property, value);
        for (Object listener : listeners) Reflect.call(listener, "on" + property + "Changed", new Object[] {value});
    }

    private static boolean relay(Object callback, String name, Object... arguments) {
        Stream<Object> caller = Stream.of(android.os.Process.myPid(), InstalledApp.UID);
        Reflect.callByType(
                callback, name, Stream.concat(caller, Arrays.stream(arguments)).toArray());
        return true;
    }
}
