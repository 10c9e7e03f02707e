package droidsweep.host.runtime;

/**
 * One call that the host answers: of a patched framework method, or of a system service. Finding arguments by type
 * lets one handler serve every API level.
 */
public final class Call {
    /** Answers a call. Null stands for the default of any return type. */
    public interface Handler {
        Object handle(Call call) throws Throwable;
    }

    /** Answers a call with the default value. */
    public interface Effect {
        void handle(Call call) throws Throwable;
    }

    private final Object self;
    private final Class<?>[] types;
    private final Object[] arguments;
    private final Handler next;

    Call(Object self, Class<?>[] types, Object[] arguments, Handler next) {
        this.self = self;
        this.types = types;
        this.arguments = arguments;
        this.next = next;
    }

    /** The receiver; null for a static method or a service. */
    @SuppressWarnings("unchecked") // the handler knows the types of the method that it answers
    public <T> T self() {
        return (T) self;
    }

    /** The arguments themselves: {@link #proceed} sees what is changed here. */
    public Object[] args() {
        return arguments;
    }

    @SuppressWarnings("unchecked") // the handler knows the types of the method that it answers
    public <T> T arg(int index) {
        return (T) arguments[index];
    }

    /** The first argument that is declared as exactly this type; null if there is none. */
    public <T> T first(Class<T> type) {
        return nth(type, 0);
    }

    /** Counts from 0 among the arguments that are declared as exactly this type. */
    @SuppressWarnings("unchecked") // the handler knows the types of the method that it answers
    public <T> T nth(Class<T> type, int place) {
        int seen = 0;
        for (int i = 0; i < types.length; i++) {
            if (types[i] == type && seen++ == place) return (T) arguments[i];
        }
        return null;
    }

    /** An argument that is an int on some API levels and a long on others, as flags are. */
    public int flags(int index) {
        return ((Number) arguments[index]).intValue();
    }

    /** Does what would have happened without this handler, and returns the result. */
    public Object proceed() throws Throwable {
        return next.handle(this);
    }

    /** Puts {@code handler} in front of {@code earlier}, which may be null. */
    static Handler chain(Handler earlier, Handler handler) {
        if (earlier == null) return handler;
        return call -> handler.handle(new Call(call.self, call.types, call.arguments, ignored -> earlier.handle(call)));
    }

    static Handler of(Effect effect) {
        return call -> {
            effect.handle(call);
            return null;
        };
    }
}
