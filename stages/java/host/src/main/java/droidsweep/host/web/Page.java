package droidsweep.host.web;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** One document in the engine. Only the renderer's thread uses it. */
public interface Page {
    enum Kind {
        TEXT,
        CLICKABLE,
        BUTTON,
        FIELD,
        CHECK_BOX,
        RADIO_BUTTON
    }

    /** A control or a run of text. Its id lasts as long as its element does. */
    record Row(
            int id,
            Kind kind,
            String htmlId,
            String text,
            String label,
            int inputType,
            boolean checked,
            boolean enabled) {}

    enum Dialog {
        ALERT,
        CONFIRM,
        PROMPT
    }

    /** What a page needs from its WebView. */
    interface Owner {
        boolean runsScripts();

        String userAgent();

        Response fetch(Request request) throws IOException;

        /** The page wants to be replaced. */
        void navigate(Request request);

        /** The same, if it is still shown then. */
        void navigateAfter(int seconds, Request request);

        /** Waits for the user. Null means that the dialog was cancelled. */
        String ask(Dialog dialog, String message, String suggestion);

        Bridge bridge();

        Map<String, String> storage(String origin, boolean lasting);

        void log(String message, boolean isError);
    }

    void open(String url, Response response) throws IOException;

    /** The value as JSON. */
    String evaluate(String script);

    void tap(int row) throws IOException;

    void setText(int row, String text) throws IOException;

    void pressEnter(int row) throws IOException;

    /** Runs the timers and requests that are due. Returns the milliseconds until the next, or -1 if there is none. */
    long runJobs();

    List<Row> rows();

    String title();

    String url();

    /** How many entries it has added to the history, by fragments and pushState. */
    int depth();

    void goBack() throws IOException;

    void close();
}
