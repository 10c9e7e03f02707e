package droidsweep.host.web;

import android.graphics.Bitmap;
import android.os.Bundle;
import android.webkit.WebBackForwardList;
import android.webkit.WebHistoryItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The pages that a WebView has shown. Only the main thread uses it. */
final class History extends WebBackForwardList {
    private static final long serialVersionUID = 1;
    private static final String URLS = "WEBVIEW_URLS";
    private static final String TYPE = "WEBVIEW_TYPE_";
    private static final String TEXT = "WEBVIEW_TEXT_";
    private static final String INDEX = "WEBVIEW_INDEX";

    private final transient List<Request> entries = new ArrayList<>();
    private int index = -1;

    /** Loading the present page again adds no entry. */
    void add(Request request) {
        if (index >= 0 && entries.get(index).url().equals(request.url())) index--;
        entries.subList(++index, entries.size()).clear();
        entries.add(request);
    }

    boolean has(int steps) {
        return index + steps >= 0 && index + steps < entries.size();
    }

    Request move(int steps) {
        return entries.get(index += steps);
    }

    void keepOnlyCurrent() {
        if (index < 0) return;
        Request current = entries.get(index);
        index = -1;
        add(current);
    }

    /** As in Chromium, the addresses are kept, and the pages that the app gave as text. Null if there are none. */
    History save(Bundle state) {
        if (state == null || entries.isEmpty()) return null;
        state.putStringArray(URLS, entries.stream().map(Request::url).toArray(String[]::new));
        for (int at = 0; at < entries.size(); at++) {
            Response given = entries.get(at).given();
            state.putString(TYPE + at, given == null ? null : given.type());
            state.putByteArray(TEXT + at, given == null ? null : given.body());
        }
        state.putInt(INDEX, index);
        return clone();
    }

    boolean restore(Bundle state) {
        String[] urls = state.getStringArray(URLS);
        if (urls == null) return false;
        entries.clear();
        for (int at = 0; at < urls.length; at++) {
            byte[] text = state.getByteArray(TEXT + at);
            Response given = text == null ? null : Response.of(state.getString(TYPE + at), text);
            entries.add(new Request(urls[at], "GET", Map.of(), null, true, given));
        }
        index = state.getInt(INDEX);
        return true;
    }

    @Override
    public WebHistoryItem getCurrentItem() {
        return getItemAtIndex(index);
    }

    @Override
    public int getCurrentIndex() {
        return index;
    }

    @Override
    public WebHistoryItem getItemAtIndex(int at) {
        return has(at - index) ? new Item(entries.get(at).url()) : null;
    }

    @Override
    public int getSize() {
        return entries.size();
    }

    @Override
    protected History clone() {
        History copy = new History();
        copy.entries.addAll(entries);
        copy.index = index;
        return copy;
    }

    private static final class Item extends WebHistoryItem {
        private final String url;

        Item(String url) {
            this.url = url;
        }

        @Override
        @SuppressWarnings("deprecation") // it is abstract
        public int getId() {
            return -1;
        }

        @Override
        public String getUrl() {
            return url;
        }

        @Override
        public String getOriginalUrl() {
            return url;
        }

        @Override
        public String getTitle() {
            return url;
        }

        @Override
        public Bitmap getFavicon() {
            return null;
        }

        @Override
        protected WebHistoryItem clone() {
            return this;
        }
    }
}
