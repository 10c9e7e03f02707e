package droidsweep.host.tree;

import java.util.List;

/** Writes the little JSON that replies need, without building objects first. */
public final class Json {
    /** Where TextView cuts a text that it hands to accessibility. */
    private static final int MAX_TEXT = 100_000;

    private Json() {}

    /** One array for each widget, in the order of droidsweep.gui.tree.Widget's fields. */
    public static String widgets(List<Node> nodes) {
        StringBuilder out = new StringBuilder(nodes.size() * 128);
        for (Node node : nodes) {
            out.append(out.length() == 0 ? "[[" : ",[").append(node.parent);
            for (CharSequence text : new CharSequence[] {node.cls, node.id, node.text, node.description, node.hint}) {
                string(out.append(','), text);
            }
            out.append(',')
                    .append(node.inputType)
                    .append(',')
                    .append(node.flags)
                    .append(',')
                    .append(node.bounds.left)
                    .append(',')
                    .append(node.bounds.top)
                    .append(',')
                    .append(node.bounds.right)
                    .append(',')
                    .append(node.bounds.bottom)
                    .append(']');
        }
        return out.append(']').toString();
    }

    /** Null is written as the empty string. The UTF-8 encoder later replaces a lone surrogate. */
    public static StringBuilder string(StringBuilder out, CharSequence value) {
        String text = value == null ? "" : value.toString();
        out.append('"');
        int plainFrom = 0;
        int length = Math.min(text.length(), MAX_TEXT);
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            if (c >= ' ' && c != '"' && c != '\\') continue;
            out.append(text, plainFrom, i).append(c < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
            plainFrom = i + 1;
        }
        return (plainFrom == 0 && length == text.length() ? out.append(text) : out.append(text, plainFrom, length))
                .append('"');
    }
}
