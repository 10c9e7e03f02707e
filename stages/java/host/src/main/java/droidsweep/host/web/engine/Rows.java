package droidsweep.host.web.engine;

import static android.text.InputType.*;

import droidsweep.host.web.Page.Kind;
import droidsweep.host.web.Page.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.htmlunit.css.ComputedCssStyleDeclaration;
import org.htmlunit.html.BaseFrameElement;
import org.htmlunit.html.DisabledElement;
import org.htmlunit.html.DomElement;
import org.htmlunit.html.DomNode;
import org.htmlunit.html.DomText;
import org.htmlunit.html.HtmlElement;
import org.htmlunit.html.HtmlInput;
import org.htmlunit.html.HtmlPage;
import org.htmlunit.html.HtmlSelect;
import org.htmlunit.html.HtmlTextArea;

/** Reads the controls and the runs of text that a document displays, in its order. */
final class Rows {
    private static final int MAX_ROWS = 1_000;
    private static final int MAX_TEXT = 2_000;
    private static final Set<String> UNSEEN = Set.of("script", "style", "template", "noscript", "svg");
    private static final Set<String> PRESSED = Set.of("button", "submit", "reset", "image");
    private static final Set<String> ROLES =
            Set.of("button", "link", "tab", "menuitem", "option", "checkbox", "switch");
    private static final Map<String, Integer> INPUT_TYPES = Map.of(
            "password", TYPE_CLASS_TEXT | TYPE_TEXT_VARIATION_WEB_PASSWORD,
            "email", TYPE_CLASS_TEXT | TYPE_TEXT_VARIATION_WEB_EMAIL_ADDRESS,
            "url", TYPE_CLASS_TEXT | TYPE_TEXT_VARIATION_URI,
            "number", TYPE_CLASS_NUMBER | TYPE_NUMBER_FLAG_DECIMAL,
            "tel", TYPE_CLASS_PHONE,
            "date", TYPE_CLASS_DATETIME | TYPE_DATETIME_VARIATION_DATE,
            "time", TYPE_CLASS_DATETIME | TYPE_DATETIME_VARIATION_TIME);

    private final Map<DomNode, Integer> ids = new WeakHashMap<>();
    private final Map<Integer, DomElement> elements = new HashMap<>();
    private final List<Row> rows = new ArrayList<>();
    private final StringBuilder run = new StringBuilder();
    private DomText runStart;
    private int lastId;

    static List<Row> of(String text) {
        return List.of(new Row(1, Kind.TEXT, "", cut(text), "", 0, false, true));
    }

    static String value(DomElement field) {
        if (field instanceof HtmlTextArea area) return area.getText();
        return field instanceof HtmlInput input ? input.getRawValue() : "";
    }

    List<Row> of(HtmlPage page) {
        rows.clear();
        elements.clear();
        run.setLength(0);
        runStart = null;
        addBody(page);
        return List.copyOf(rows);
    }

    /** Null if the row is gone. */
    DomElement element(int row) {
        return elements.get(row);
    }

    private void addBody(HtmlPage page) {
        if (page.getBody() != null) add(page.getBody(), null);
        endRun(null);
    }

    /** {@code target} is the nearest element around the node that takes a tap, or null. */
    private void add(DomNode node, DomElement target) {
        if (node instanceof DomText text) {
            if (runStart == null && !text.getData().isBlank()) runStart = text;
            run.append(text.getData());
        }
        if (!(node instanceof DomElement element) || rows.size() >= MAX_ROWS || isUnseen(element)) return;
        ComputedCssStyleDeclaration style =
                element.getPage().getEnclosingWindow().getComputedStyle(element, null);
        String display = style.getDisplay();
        if (display.equals("none") || style.getStyleAttribute("visibility").equals("hidden")) return;
        boolean isTarget = takesTaps(element, style);
        String tag = element.getTagName();
        boolean isControl = tag.matches("input|textarea|select|button");
        boolean standsApart = isControl || isTarget || !display.equals("inline") || tag.matches("br|iframe");
        if (standsApart) endRun(target);
        int before = rows.size();
        if (isControl) {
            addControl(element);
        } else if (element instanceof BaseFrameElement frame) {
            if (frame.getEnclosedPage() instanceof HtmlPage page) addBody(page);
        } else {
            for (DomNode child : element.getChildren()) add(child, isTarget ? element : target);
        }
        if (standsApart) endRun(isTarget ? element : target);
        if (isTarget && rows.size() == before) addRow(element, element, Kind.CLICKABLE, "", 0, false);
    }

    private void addControl(DomElement element) {
        int text = TYPE_CLASS_TEXT | TYPE_TEXT_VARIATION_WEB_EDIT_TEXT;
        if (element instanceof HtmlInput input) {
            String type = input.getType();
            if (PRESSED.contains(type)) {
                String words = input.getValue().isEmpty() && type.equals("submit") ? "Submit" : input.getValue();
                addRow(input, input, Kind.BUTTON, words, 0, false);
            } else if (type.matches("checkbox|radio")) {
                addRow(
                        input,
                        input,
                        type.equals("radio") ? Kind.RADIO_BUTTON : Kind.CHECK_BOX,
                        "",
                        0,
                        input.isChecked());
            } else if (!type.matches("hidden|file|range|color")) {
                addRow(input, input, Kind.FIELD, value(input), INPUT_TYPES.getOrDefault(type, text), false);
            }
        } else if (element instanceof HtmlTextArea) {
            addRow(element, element, Kind.FIELD, value(element), text | TYPE_TEXT_FLAG_MULTI_LINE, false);
        } else if (element instanceof HtmlSelect select) {
            String chosen = select.getSelectedIndex() < 0
                    ? ""
                    : select.getOption(select.getSelectedIndex()).getTextContent();
            addRow(select, select, Kind.CLICKABLE, squeeze(chosen), 0, false);
        } else {
            addRow(element, element, Kind.BUTTON, squeeze(element.getTextContent()), 0, false);
        }
    }

    private void endRun(DomElement target) {
        String text = squeeze(run.toString());
        if (runStart != null && !text.isEmpty() && runStart.getParentNode() instanceof DomElement parent) {
            Kind kind = target == null ? Kind.TEXT : Kind.CLICKABLE;
            int id = addRow(runStart, target == null ? parent : target, kind, text, 0, false);
            elements.put(id, parent); // A tap starts at the innermost element, and bubbles.
        }
        run.setLength(0);
        runStart = null;
    }

    private int addRow(DomNode key, DomElement element, Kind kind, String text, int inputType, boolean checked) {
        int id = ids.computeIfAbsent(key, unused -> ++lastId);
        boolean enabled = !(element instanceof DisabledElement control && control.isDisabled())
                && !element.hasAttribute("readonly");
        String label = kind == Kind.TEXT ? "" : label(element);
        rows.add(new Row(id, kind, element.getId(), text, label, inputType, checked, enabled));
        elements.put(id, element);
        return id;
    }

    private static String label(DomElement element) {
        Stream<String> own =
                Stream.of("aria-label", "placeholder", "title", "alt").map(element::getAttribute);
        Stream<String> pictures =
                element.getElementsByTagName("img").stream().map(picture -> picture.getAttribute("alt"));
        return Stream.concat(own, pictures)
                .filter(words -> !words.isEmpty())
                .findFirst()
                .orElse("");
    }

    private static boolean isUnseen(DomElement element) {
        return UNSEEN.contains(element.getTagName())
                || element.hasAttribute("hidden")
                || element.getAttribute("aria-hidden").equals("true");
    }

    private static boolean takesTaps(DomElement element, ComputedCssStyleDeclaration style) {
        String tag = element.getTagName();
        if (tag.equals("body")) return false;
        return tag.equals("a") && element.hasAttribute("href")
                || tag.matches("label|summary")
                || ROLES.contains(element.getAttribute("role"))
                || element instanceof HtmlElement html && html.hasEventHandlers("onclick")
                || style.getStyleAttribute("cursor").equals("pointer");
    }

    private static String squeeze(String text) {
        return cut(text.replaceAll("[\\s\u00a0]+", " ").strip());
    }

    private static String cut(String text) {
        return text.substring(0, Math.min(text.length(), MAX_TEXT));
    }
}
