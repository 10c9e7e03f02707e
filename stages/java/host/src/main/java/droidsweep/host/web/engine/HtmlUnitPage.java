package droidsweep.host.web.engine;

import droidsweep.host.threads.AppClock;
import droidsweep.host.web.Page;
import droidsweep.host.web.Response;
import java.io.IOException;
import java.util.List;
import org.htmlunit.TextPage;
import org.htmlunit.WebRequest;
import org.htmlunit.WebWindow;
import org.htmlunit.html.DomElement;
import org.htmlunit.html.HtmlElement;
import org.htmlunit.html.HtmlInput;
import org.htmlunit.html.HtmlPage;
import org.htmlunit.html.HtmlSelect;
import org.htmlunit.html.HtmlTextArea;
import org.htmlunit.javascript.background.JavaScriptJob;
import org.htmlunit.javascript.background.JavaScriptJobManager;
import org.htmlunit.util.UrlUtils;
import org.json.JSONObject;

/** A page in HtmlUnit. Only EngineLoader may load this package. */
final class HtmlUnitPage implements Page {
    private static final int JOBS_AT_ONCE = 100;

    private final Owner owner;
    private final Rows rows = new Rows();
    private Client client;
    private WebWindow window;
    private int firstEntry;

    HtmlUnitPage(Owner owner) {
        this.owner = owner;
    }

    @Override
    public void open(String url, Response response) throws IOException {
        client = new Client(owner);
        window = client.getCurrentWindow();
        firstEntry = window.getHistory().getIndex() + 1;
        boolean hasOrigin = url.matches("(?is)https?://[^/].*|(file|content):.*");
        WebRequest request = new WebRequest(UrlUtils.toUrlUnsafe(hasOrigin ? url : "about:blank"));
        client.loadWebResponseInto(Client.convert(response, request), window);
    }

    @Override
    public String evaluate(String script) {
        if (!(window.getEnclosedPage() instanceof HtmlPage page)) return "null";
        String wrapped = "(function (value) { try { return JSON.stringify(value) } catch (cyclic) {} })((0, eval)("
                + JSONObject.quote(script) + "))";
        return page.executeJavaScript(wrapped).getJavaScriptResult() instanceof CharSequence json
                ? json.toString()
                : "null";
    }

    /** A phone opens a list for a select. Here each tap takes its next option. */
    @Override
    public void tap(int row) throws IOException {
        DomElement element = rows.element(row);
        if (element instanceof HtmlSelect select && select.getOptionSize() > 0 && !select.isDisabled()) {
            select.setSelectedAttribute(
                    select.getOption((select.getSelectedIndex() + 1) % select.getOptionSize()), true);
        } else if (element != null) {
            element.click(false, false, false, true, true, true, false);
        }
    }

    @Override
    public void setText(int row, String text) throws IOException {
        if (!(rows.element(row) instanceof HtmlElement field)) return;
        String kept = Rows.value(field);
        if (!text.startsWith(kept)) {
            kept = kept.startsWith(text) ? text : "";
            if (field instanceof HtmlInput input) input.setValue(kept);
            if (field instanceof HtmlTextArea area) area.setText(kept);
            field.fireEvent("input");
        }
        field.type(text.substring(kept.length()));
    }

    @Override
    public void pressEnter(int row) throws IOException {
        if (rows.element(row) instanceof HtmlElement field) field.type('\n');
    }

    @Override
    public long runJobs() {
        for (int done = 0; ; done++) {
            JavaScriptJobManager owning = null;
            JavaScriptJob first = null;
            for (WebWindow each : client.getWebWindows()) {
                JavaScriptJob job = each.getJobManager().getEarliestJob();
                if (job != null && (first == null || job.getTargetExecutionTime() < first.getTargetExecutionTime())) {
                    owning = each.getJobManager();
                    first = job;
                }
            }
            if (first == null) return -1;
            long wait = first.getTargetExecutionTime() - AppClock.currentTimeMillis();
            if (wait > 0 || done == JOBS_AT_ONCE) return Math.max(wait, 0);
            owning.runSingleJob(first);
        }
    }

    @Override
    public List<Row> rows() {
        if (window.getEnclosedPage() instanceof TextPage text) return Rows.of(text.getContent());
        return window.getEnclosedPage() instanceof HtmlPage page ? rows.of(page) : List.of();
    }

    @Override
    public String title() {
        return window.getEnclosedPage() instanceof HtmlPage page ? page.getTitleText() : "";
    }

    @Override
    public String url() {
        return Client.spelled(window.getEnclosedPage().getUrl());
    }

    @Override
    public int depth() {
        return Math.max(0, window.getHistory().getIndex() - firstEntry);
    }

    @Override
    public void goBack() throws IOException {
        window.getHistory().back();
    }

    @Override
    public void close() {
        client.close();
    }
}
