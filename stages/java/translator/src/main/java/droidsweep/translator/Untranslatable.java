package droidsweep.translator;

/** A method has no equivalent on the JVM. The message says why. */
final class Untranslatable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Untranslatable(String reason) {
        super(reason);
    }
}
