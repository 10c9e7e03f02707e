package droidsweep.host.system.notices;

import android.app.Activity;
import android.app.Notification;
import android.app.PendingIntent;
import android.app.RemoteInput;
import android.content.Intent;
import android.os.Bundle;
import android.widget.RemoteViews;
import droidsweep.host.actions.Actions;
import droidsweep.host.activity.Activities;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.process.AppProcess;
import droidsweep.host.system.common.RemoteClicks;
import droidsweep.host.system.common.TapTarget;
import droidsweep.host.system.components.PendingIntents;
import java.util.ArrayList;
import java.util.List;

/** The action open-notifications. Departure: the shade pauses the activity, which on a phone only loses the focus. */
final class NotificationShade {
    private static final String REPLY = "Quokka";
    private static final int STAYS = Notification.FLAG_ONGOING_EVENT | Notification.FLAG_NO_CLEAR;

    private NotificationShade() {}

    static void install() {
        Actions.register("open-notifications", request -> open());
    }

    private static void open() {
        ForeignScreen shade = new ForeignScreen("com.android.systemui.Shade", true).page("Notifications");
        Notifications.active().forEach((key, notification) -> {
            for (TapTarget target : targetsOf(key, notification)) {
                shade.button("com.android.systemui:id/" + target.kind(), target.label(), () -> {
                    shade.finish(Activity.RESULT_CANCELED, null);
                    target.onTap().run();
                });
            }
        });
        if (!shade.buttons().isEmpty()) Activities.show(shade);
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static List<TapTarget> targetsOf(Notifications.Key key, Notification notification) {
        List<TapTarget> targets = new ArrayList<>();
        String words = Notifications.wordsOf(notification);
        boolean ofService = (notification.flags & Notification.FLAG_FOREGROUND_SERVICE) != 0;
        if (notification.contentIntent != null) {
            targets.add(new TapTarget("notification", words, () -> {
                send(notification.contentIntent, null);
                if ((notification.flags & Notification.FLAG_AUTO_CANCEL) != 0 && !ofService) {
                    Notifications.cancel(key.tag(), key.id());
                }
            }));
        }
        List<Notification.Action> actions = notification.actions == null ? List.of() : List.of(notification.actions);
        for (Notification.Action action : actions) {
            if (action.actionIntent == null) continue;
            targets.add(new TapTarget(
                    "action", String.valueOf(action.title), () -> send(action.actionIntent, replyTo(action))));
        }
        RemoteViews custom =
                notification.bigContentView != null ? notification.bigContentView : notification.contentView;
        if (custom != null && AppProcess.isRunning()) {
            for (RemoteClicks.Click click : new RemoteClicks(custom).clicks) {
                boolean isListed = actions.stream().anyMatch(action -> action.actionIntent == click.pending());
                if (!isListed) targets.add(new TapTarget("action", click.label(), () -> send(click.pending(), null)));
            }
        }
        if ((notification.flags & STAYS) == 0 && !ofService) {
            targets.add(new TapTarget("dismiss", "Dismiss " + words, () -> {
                Notifications.cancel(key.tag(), key.id());
                send(notification.deleteIntent, null);
            }));
        }
        return targets;
    }

    private static Intent replyTo(Notification.Action action) {
        if (action.getRemoteInputs() == null) return null;
        Intent fill = new Intent();
        Bundle results = new Bundle();
        for (RemoteInput input : action.getRemoteInputs()) results.putCharSequence(input.getResultKey(), REPLY);
        RemoteInput.addResultsToIntent(action.getRemoteInputs(), fill, results);
        return fill;
    }

    private static void send(PendingIntent pending, Intent fill) {
        if (pending != null) PendingIntents.send(pending, fill);
    }
}
