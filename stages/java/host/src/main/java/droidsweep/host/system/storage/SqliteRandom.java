package droidsweep.host.system.storage;

import android.database.sqlite.SQLiteConnection;
import droidsweep.host.art.Randomness;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.robolectric.nativeruntime.SQLiteConnectionNatives;

/** Makes SQL's random() follow the app's seed. SQLite's own cannot be seeded or replaced, so statements call another. */
public final class SqliteRandom {
    private static final String CONNECTION = "android.database.sqlite.SQLiteConnection#";
    private static final String FUNCTION = "seeded_random";
    /** A quoted text or name, which stays as it is, or else the call. */
    private static final Pattern CALL =
            Pattern.compile("('[^']*+'|\"[^\"]*+\")|\\brandom\\s*+\\(\\s*+\\)", Pattern.CASE_INSENSITIVE);

    private SqliteRandom() {}

    public static void install() {
        Patches.replace(CONNECTION + "nativeOpen", call -> {
            long connection = (Long) call.proceed();
            // From API 35, the native runtime binds to Android's own class.
            Class<?> natives = Framework.API >= 35 ? SQLiteConnection.class : SQLiteConnectionNatives.class;
            UnaryOperator<String> next = unused -> Long.toString(Randomness.seed());
            Reflect.call(natives, "nativeRegisterCustomScalarFunction", connection, FUNCTION, next);
            return connection;
        });
        Patches.replace(CONNECTION + "nativePrepareStatement", call -> {
            call.args()[1] = seeded(call.arg(1));
            return call.proceed();
        });
    }

    static String seeded(String sql) {
        String replacement = "CAST(" + FUNCTION + "('') AS INTEGER)";
        return CALL.matcher(sql)
                .replaceAll(found -> Matcher.quoteReplacement(found.group(1) == null ? replacement : found.group(1)));
    }
}
