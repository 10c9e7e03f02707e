package droidsweep.host.art;

import droidsweep.host.loading.Filter;
import droidsweep.host.loading.Reroute;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Regular expressions with Android's syntax and meaning. */
public final class Regex {
    private record Source(String text, int flags) {}

    /** Before this API level, split keeps an empty first piece in front of a match of no width. */
    private static final int DROPS_LEADING_PIECE_SINCE = 29;
    /** What the app wrote, for the patterns that had to be changed. */
    private static final Map<Pattern, Source> sources = Collections.synchronizedMap(new WeakHashMap<>());

    private Regex() {}

    @Filter({
        "java.lang.String.matches",
        "java.util.regex.Pattern.matches",
        "java.util.Scanner.findInLine",
        "java.util.Scanner.useDelimiter",
    })
    public static String toJdk(String regex) {
        return IcuSyntax.toJdk(regex, 0);
    }

    @Reroute(Pattern.class)
    public static Pattern compile(String regex) {
        return compile(regex, 0);
    }

    @Reroute(Pattern.class)
    public static Pattern compile(String regex, int flags) {
        boolean folds = (flags & Pattern.CASE_INSENSITIVE) != 0;
        Pattern pattern = Pattern.compile(IcuSyntax.toJdk(regex, flags), folds ? flags | Pattern.UNICODE_CASE : flags);
        if (pattern.flags() != flags || !pattern.pattern().equals(regex))
            sources.put(pattern, new Source(regex, flags));
        return pattern;
    }

    @Reroute(Pattern.class)
    public static String pattern(Pattern pattern) {
        Source source = sources.get(pattern);
        return source == null ? pattern.pattern() : source.text;
    }

    @Reroute(value = Pattern.class, name = "toString")
    public static String text(Pattern pattern) {
        return pattern(pattern);
    }

    @Reroute(Pattern.class)
    public static int flags(Pattern pattern) {
        Source source = sources.get(pattern);
        return source == null ? pattern.flags() : source.flags;
    }

    @Reroute(String.class)
    public static String[] split(String text, String regex) {
        return split(text, regex, 0);
    }

    @Reroute(String.class)
    public static String[] split(String text, String regex, int limit) {
        boolean hasWidth = regex.length() == 1 && "^$|".indexOf(regex.charAt(0)) < 0;
        return hasWidth ? text.split(regex, limit) : split(Pattern.compile(toJdk(regex)), text, limit);
    }

    @Reroute(Pattern.class)
    public static String[] split(Pattern pattern, CharSequence text) {
        return split(pattern, text, 0);
    }

    @Reroute(Pattern.class)
    public static String[] split(Pattern pattern, CharSequence text, int limit) {
        if (Art.behavesAs(DROPS_LEADING_PIECE_SINCE) || text.length() == 0 || limit == 1) {
            return pattern.split(text, limit);
        }
        Matcher first = pattern.matcher(text);
        if (!first.lookingAt() || first.end() > 0) return pattern.split(text, limit);
        String[] rest = pattern.split(text, limit > 0 ? limit - 1 : limit);
        String[] pieces = new String[rest.length + 1];
        pieces[0] = "";
        System.arraycopy(rest, 0, pieces, 1, rest.length);
        return pieces;
    }
}
