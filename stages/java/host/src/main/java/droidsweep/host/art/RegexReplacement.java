package droidsweep.host.art;

import droidsweep.host.loading.Reroute;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replacing by regular expression. Before API 34 a dollar sign that names no group is dropped, and is no error. */
public final class RegexReplacement {
    private static final int STRICT_SINCE = 34;
    private static final Pattern ESCAPE_OR_STRAY_DOLLAR = Pattern.compile("(?s)(\\\\.)|\\$(?=[^0-9{])");

    private RegexReplacement() {}

    @Reroute(String.class)
    public static String replaceAll(String text, String regex, String replacement) {
        return text.replaceAll(Regex.toJdk(regex), lenient(replacement));
    }

    @Reroute(String.class)
    public static String replaceFirst(String text, String regex, String replacement) {
        return text.replaceFirst(Regex.toJdk(regex), lenient(replacement));
    }

    @Reroute(Matcher.class)
    public static String replaceAll(Matcher matcher, String replacement) {
        return matcher.replaceAll(lenient(replacement));
    }

    @Reroute(Matcher.class)
    public static String replaceFirst(Matcher matcher, String replacement) {
        return matcher.replaceFirst(lenient(replacement));
    }

    @Reroute(Matcher.class)
    public static Matcher appendReplacement(Matcher matcher, StringBuffer target, String replacement) {
        return matcher.appendReplacement(target, lenient(replacement));
    }

    private static String lenient(String replacement) {
        if (replacement == null || replacement.indexOf('$') < 0 || Art.behavesAs(STRICT_SINCE)) return replacement;
        return ESCAPE_OR_STRAY_DOLLAR.matcher(replacement).replaceAll("$1");
    }
}
