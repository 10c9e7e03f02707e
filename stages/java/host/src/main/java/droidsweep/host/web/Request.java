package droidsweep.host.web;

import android.net.Uri;
import android.webkit.WebResourceRequest;
import java.util.HashMap;
import java.util.Map;

/** A request for a page or for a part of one. {@code given} is the answer, if the app supplied it with the request. */
public record Request(
        String url, String method, Map<String, String> headers, byte[] body, boolean isForMainFrame, Response given)
        implements WebResourceRequest {
    public static final String FORM = "application/x-www-form-urlencoded";

    static Request get(String url) {
        return new Request(url, "GET", Map.of(), null, true, null);
    }

    static Request post(String url, byte[] form) {
        return new Request(url, "POST", Map.of("Content-Type", FORM), form, true, null);
    }

    Request redirectedTo(String location, boolean keepsMethod) {
        return keepsMethod
                ? new Request(location, method, headers, body, isForMainFrame, null)
                : new Request(location, "GET", Map.of(), null, isForMainFrame, null);
    }

    @Override
    public Uri getUrl() {
        return Uri.parse(url);
    }

    @Override
    public boolean isRedirect() {
        return false;
    }

    @Override
    public boolean hasGesture() {
        return isForMainFrame;
    }

    @Override
    public String getMethod() {
        return method;
    }

    @Override
    public Map<String, String> getRequestHeaders() {
        return new HashMap<>(headers);
    }
}
