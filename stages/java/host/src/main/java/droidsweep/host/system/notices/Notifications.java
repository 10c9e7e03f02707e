package droidsweep.host.system.notices;

import android.app.Notification;
import android.app.NotificationChannel;
import android.app.NotificationChannelGroup;
import android.app.NotificationManager;
import android.content.pm.ParceledListSlice;
import android.os.UserHandle;
import android.text.TextUtils;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.packages.PackageService;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Notices;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.system.common.ApiLevels;
import droidsweep.host.system.permissions.Permissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Notifications and their channels. One that is new, or has new words, becomes a notice. */
public final class Notifications {
    record Key(String tag, int id) {}

    private static final Map<Key, Notification> active = new LinkedHashMap<>();
    private static final Map<String, NotificationChannel> channels = new LinkedHashMap<>();
    private static final Map<String, NotificationChannelGroup> groups = new LinkedHashMap<>();

    private Notifications() {}

    public static void install() {
        Patches.useRealCode("android.app.NotificationManager");
        Binders.Service service = Binders.service("notification", "android.app.INotificationManager")
                .run("enqueueNotificationWithTag", call -> post(call.arg(2), call.arg(3), call.arg(4)))
                .run(
                        "cancelNotificationWithTag",
                        call -> cancel(call.arg(call.args().length - 3), call.first(int.class)))
                .run("cancelAllNotifications", call -> active.clear())
                .on("getAppActiveNotifications", call -> PackageService.slice(describeActive()))
                .on("areNotificationsEnabled", call -> areEnabled())
                .on("getPackageImportance", call -> NotificationManager.IMPORTANCE_UNSPECIFIED)
                .on("canUseFullScreenIntent", call -> Permissions.has("USE_FULL_SCREEN_INTENT"))
                .on("isNotificationPolicyAccessGranted", call -> Permissions.has("ACCESS_NOTIFICATION_POLICY"))
                .on(
                        "getNotificationPolicy getConsolidatedNotificationPolicy",
                        call -> new NotificationManager.Policy(0, 0, 0));
        answerChannels(service);
        Toasts.install(service);
        NotificationShade.install();
        Events.FORCE_STOP.add(active::clear);
        for (Events event : List.of(Events.CLEAR_DATA, Events.WIPE)) {
            event.add(() -> Stream.of(active, channels, groups).forEach(Map::clear));
        }
    }

    public static synchronized void post(String tag, int id, Notification notification) {
        if (!areEnabled() || !hasChannel(notification)) return;
        Notification before = active.put(new Key(tag, id), notification);
        String words = wordsOf(notification);
        if (before == null || !words.equals(wordsOf(before))) Notices.add("notification: " + words);
    }

    public static synchronized void cancel(String tag, int id) {
        active.remove(new Key(tag, id));
    }

    public static synchronized boolean hasChannel(Notification notification) {
        return !ApiLevels.both(26) || channels.containsKey(notification.getChannelId());
    }

    private static boolean areEnabled() {
        return !ApiLevels.both(33) || Permissions.has("POST_NOTIFICATIONS");
    }

    private static void answerChannels(Binders.Service service) {
        service.run("createNotificationChannels", call -> {
                    call.<ParceledListSlice<NotificationChannel>>arg(1)
                            .getList()
                            .forEach(Notifications::create);
                })
                .run("createNotificationChannelGroups", call -> {
                    call.<ParceledListSlice<NotificationChannelGroup>>arg(1)
                            .getList()
                            .forEach(one -> groups.put(one.getId(), one));
                })
                .on("getNotificationChannel", call -> channels.get(call.<String>arg(call.args().length - 1)))
                .on("getConversationNotificationChannel", call -> channels.get(call.<String>arg(3)))
                .on("getNotificationChannelGroup", call -> groups.get(call.<String>arg(1)))
                .on("getNotificationChannels", call -> PackageService.slice(List.copyOf(channels.values())))
                .on("getNotificationChannelGroups", call -> PackageService.slice(List.copyOf(groups.values())))
                .run("deleteNotificationChannel", call -> channels.remove(call.<String>arg(1)))
                .run("deleteNotificationChannelGroup", call -> groups.remove(call.<String>arg(1)));
    }

    private static synchronized void create(NotificationChannel channel) {
        if (TextUtils.isEmpty(channel.getName())) throw PlatformExceptions.mark(new IllegalArgumentException());
        if (channel.getGroup() != null && !groups.containsKey(channel.getGroup())) {
            throw PlatformExceptions.mark(new IllegalArgumentException("NotificationChannelGroup doesn't exist"));
        }
        channels.putIfAbsent(channel.getId(), channel);
    }

    static synchronized Map<Key, Notification> active() {
        return new LinkedHashMap<>(active);
    }

    static String wordsOf(Notification notification) {
        return Stream.of(Notification.EXTRA_TITLE, Notification.EXTRA_TEXT)
                .map(notification.extras::getCharSequence)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(": "));
    }

    private static synchronized List<android.service.notification.StatusBarNotification> describeActive() {
        String app = InstalledApp.name();
        return active.entrySet().stream()
                .map(entry -> new android.service.notification.StatusBarNotification(
                        app,
                        app,
                        entry.getKey().id(),
                        entry.getKey().tag(),
                        InstalledApp.UID,
                        0,
                        entry.getValue(),
                        UserHandle.SYSTEM,
                        null,
                        entry.getValue().when))
                .toList();
    }
}
