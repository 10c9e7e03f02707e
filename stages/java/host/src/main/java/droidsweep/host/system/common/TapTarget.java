package droidsweep.host.system.common;

/** A button for a notification, shortcut or home screen widget of the app. {@code kind} becomes its resource id. */
public record TapTarget(String kind, String label, Runnable onTap) {}
