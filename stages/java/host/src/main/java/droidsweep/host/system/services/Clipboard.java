package droidsweep.host.system.services;

import android.content.ClipData;
import android.text.TextUtils;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The clipboard. It outlives the app's process. */
public final class Clipboard {
    private static final List<Object> listeners = new CopyOnWriteArrayList<>();
    private static volatile ClipData clip;

    private Clipboard() {}

    public static void install() {
        Patches.useRealCode("android.content.ClipboardManager");
        Binders.service("clipboard", "android.content.IClipboard")
                .run("setPrimaryClip clearPrimaryClip", call -> {
                    clip = call.first(ClipData.class);
                    listeners.forEach(listener -> Reflect.call(listener, "dispatchPrimaryClipChanged"));
                })
                .on("getPrimaryClip", call -> clip)
                .on("getPrimaryClipDescription", call -> clip == null ? null : clip.getDescription())
                .on("hasPrimaryClip", call -> clip != null)
                .on(
                        "hasClipboardText",
                        call -> clip != null
                                && !TextUtils.isEmpty(clip.getItemAt(0).getText()))
                .run("addPrimaryClipChangedListener", call -> listeners.add(call.arg(0)))
                .run("removePrimaryClipChangedListener", call -> listeners.remove(call.<Object>arg(0)));
        Events.PROCESS_END.add(() -> {
            listeners.clear();
            // Spans may be of the app's classes, which a phone would have dropped on the way.
            if (clip != null && clip.getItemAt(0).getText() != null) {
                clip = ClipData.newPlainText(
                        clip.getDescription().getLabel(),
                        clip.getItemAt(0).getText().toString());
            }
        });
        Events.WIPE.add(() -> clip = null);
    }
}
