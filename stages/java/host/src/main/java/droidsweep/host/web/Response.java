package droidsweep.host.web;

import java.util.Map;

/** The names of the headers are in lower case. */
public record Response(int status, Map<String, String> headers, byte[] body) {
    static Response of(String type, byte[] body) {
        return new Response(200, Map.of("content-type", type), body);
    }

    String type() {
        return headers.getOrDefault("content-type", "text/html");
    }

    /** Null unless this is a redirect. */
    String location() {
        return status / 100 == 3 ? headers.get("location") : null;
    }
}
