package droidsweep.host.loading;

/** The app needs what a phone has and this device lacks. A crash with this message is no finding. */
public final class DeviceLimit extends Error {
    public static final String PREFIX = "droidsweep device limit: ";

    private static final long serialVersionUID = 1;

    public DeviceLimit(String reason) {
        super(PREFIX + reason);
    }
}
