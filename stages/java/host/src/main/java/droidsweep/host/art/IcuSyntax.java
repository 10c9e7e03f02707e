package droidsweep.host.art;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Rewrites a regular expression from the syntax of ICU, which Android uses, to the JDK's. */
final class IcuSyntax {
    /** What matches more, in ICU, than its ASCII meaning. */
    private static final String UNICODE_ESCAPES = "bBdDsSwWpP";

    private final String source;
    private final StringBuilder result = new StringBuilder();
    private boolean freeSpacing;
    private boolean needsUnicode;
    private int at;
    private int setDepth;

    private IcuSyntax(String source, boolean freeSpacing) {
        this.source = source;
        this.freeSpacing = freeSpacing;
    }

    /** Leaves a plain expression as it is, so that String.split keeps its quick way. */
    static String toJdk(String source, int flags) {
        if ((flags & Pattern.LITERAL) != 0 || source.length() < 2) return source;
        IcuSyntax syntax = new IcuSyntax(source, (flags & Pattern.COMMENTS) != 0);
        while (syntax.at < source.length()) syntax.step();
        return (syntax.needsUnicode ? "(?U)" : "") + syntax.result;
    }

    private void step() {
        char next = source.charAt(at);
        if (next == '\\') escape();
        else if (next == '[') openSet();
        else if (setDepth > 0) insideSet(next);
        else if (source.startsWith("(?#", at)) at = after(")");
        else if (source.startsWith("(?", at)) options();
        else if (next == '#' && freeSpacing) copyTo(after("\n"));
        else if (next == '{') copyTo(after("}"));
        // The JDK takes a lone closing brace for a literal. On Android it is a well-known crash.
        else if (next == '}') throw new PatternSyntaxException("Syntax error in regexp pattern", source, at + 1);
        else copyTo(at + 1);
    }

    private void options() {
        int end = at + 2;
        while (end < source.length() && Character.isLetter(source.charAt(end))) end++;
        String letters = source.substring(at + 2, end);
        freeSpacing |= letters.contains("x");
        needsUnicode |= letters.contains("i");
        result.append("(?").append(letters.replace("w", "")); // ICU's flag for Unicode's word boundaries
        at = end;
    }

    private void escape() {
        char letter = at + 1 < source.length() ? source.charAt(at + 1) : ' ';
        boolean braced = source.startsWith("{", at + 2) && "pPxN".indexOf(letter) >= 0;
        needsUnicode |= UNICODE_ESCAPES.indexOf(letter) >= 0;
        if (letter == 'Q') {
            copyTo(after("\\E"));
        } else if (letter == 'U' && at + 10 <= source.length()) {
            result.append("\\x{").append(source, at + 2, at + 10).append('}');
            at += 10;
        } else if (braced && Character.toLowerCase(letter) == 'p' && source.indexOf('}', at) > 0) {
            int end = after("}");
            result.append(IcuProperties.toJdk(source.substring(at + 3, end - 1), letter == 'P'));
            at = end;
        } else {
            copyTo(braced ? after("}") : Math.min(at + 2, source.length()));
        }
    }

    private void openSet() {
        int end = source.indexOf(":]", at + 2);
        String name = source.startsWith("[:", at) && end > 0 ? source.substring(at + 2, end) : "";
        if (name.matches("\\^?[A-Za-z][\\w =]*")) {
            needsUnicode = true;
            result.append(IcuProperties.toJdk(name.replace("^", ""), name.startsWith("^")));
            at = end + 2;
            return;
        }
        setDepth++;
        copyTo(at + (source.startsWith("[^", at) ? 2 : 1));
        if (source.startsWith("]", at)) copyTo(at + 1); // First in a set, it is a literal.
    }

    private void insideSet(char next) {
        if (source.startsWith("--[", at) && !source.startsWith("--[^", at)) {
            result.append("&&[^");
            setDepth++;
            at += 3;
            return;
        }
        if (next == ']') setDepth--;
        copyTo(at + 1);
    }

    private int after(String end) {
        int found = source.indexOf(end, at + 1);
        return found < 0 ? source.length() : found + end.length();
    }

    private void copyTo(int end) {
        result.append(source, at, end);
        at = end;
    }
}
