package droidsweep.host.art;

import droidsweep.host.loading.Filter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Letters that Android's SimpleDateFormat has from ICU, and that getBestDateTimePattern hands out. */
public final class DatePatterns {
    private static final Pattern QUOTE_OR_ICU_FIELD = Pattern.compile("'[^']*'|c+|[bB]+|Z{5}");

    private DatePatterns() {}

    @Filter({"java.text.SimpleDateFormat.<init>", "java.text.SimpleDateFormat.applyPattern"})
    public static String toJdk(String pattern) {
        return QUOTE_OR_ICU_FIELD.matcher(pattern).replaceAll(field -> switch (field.group()
                .charAt(0)) {
            case 'c' -> field.group().replace('c', 'E'); // the weekday when it stands alone
            case 'b', 'B' -> "a"; // the part of the day
            case 'Z' -> "XXX"; // the offset with a colon
            default -> Matcher.quoteReplacement(field.group());
        });
    }
}
