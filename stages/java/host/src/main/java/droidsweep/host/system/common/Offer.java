package droidsweep.host.system.common;

/** Something of the app's that can be tapped outside its windows. {@code kind} becomes the button's resource id. */
public record Offer(String kind, String label, Runnable take) {}
