package droidsweep.host.art;

import com.ibm.icu.text.UnicodeSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Character properties, such as \p{Han} or [:alpha:], of which ICU knows many more than the JDK. */
final class IcuProperties {
    private static final Map<String, String> known = new ConcurrentHashMap<>();

    private IcuProperties() {}

    static String toJdk(String name, boolean negated) {
        return known.computeIfAbsent((negated ? "\\P{" : "\\p{") + name + "}", IcuProperties::translate);
    }

    private static String translate(String property) {
        try {
            Pattern.compile(property, Pattern.UNICODE_CHARACTER_CLASS);
            return property;
        } catch (PatternSyntaxException unknownToJdk) {
            return spellOut(property);
        }
    }

    private static String spellOut(String property) {
        UnicodeSet set;
        try {
            set = new UnicodeSet(property.replaceFirst("\\{Is", "{"));
        } catch (IllegalArgumentException unknownToIcu) {
            return property; // The JDK then rejects it, as Android does.
        }
        if (set.isEmpty()) return "[^\\s\\S]";
        StringBuilder ranges = new StringBuilder("[");
        for (UnicodeSet.EntryRange range : set.ranges()) {
            ranges.append(String.format("\\x{%x}-\\x{%x}", range.codepoint, range.codepointEnd));
        }
        return ranges.append(']').toString();
    }
}
