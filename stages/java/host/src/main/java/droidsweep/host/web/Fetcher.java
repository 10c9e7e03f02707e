package droidsweep.host.web;

import android.content.Context;
import android.net.Uri;
import android.util.Base64;
import android.webkit.CookieManager;
import android.webkit.MimeTypeMap;
import android.webkit.WebResourceResponse;
import android.webkit.WebViewClient;
import droidsweep.host.process.Disk;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.network.Connectivity;
import droidsweep.host.system.permissions.Permissions;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Answers a page's requests. Those for the network go the way of the app's own, through the gateway. */
final class Fetcher {
    static final int MAX_REDIRECTS = 20;

    private static final int MAX_BYTES = 16 << 20;
    private static final int TIMEOUT_MS = 30_000;
    private static final String ASSETS = "/android_asset/";
    private static final String RESOURCES = "/android_res/";
    private static final Map<String, String> TYPES =
            Map.of("js", "text/javascript", "mjs", "text/javascript", "json", "application/json", "css", "text/css");

    /** The code is one of WebViewClient's, and the message Chromium's name for the error. */
    static final class Failure extends IOException {
        private static final long serialVersionUID = 1;

        final int code;

        Failure(int code, String name) {
            super("net::ERR_" + name);
            this.code = code;
        }
    }

    private final Clients clients;

    Fetcher(Clients clients) {
        this.clients = clients;
    }

    /** Decodes percent escapes, and leaves any other percent sign alone. */
    static String unescape(String text) {
        return Uri.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25"));
    }

    static Request redirect(Request request, Response response) throws IOException {
        String location = response.location();
        boolean isWhole = Uri.parse(location).getScheme() != null;
        return request.redirectedTo(
                isWhole ? location : new URL(new URL(request.url()), location).toString(), response.status() >= 307);
    }

    /** It follows no redirect. */
    Response fetch(Request request) throws Failure {
        if (request.given() != null) return request.given();
        Uri uri = request.getUrl();
        String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
        try {
            if (scheme.equals("about") || request.url().isEmpty()) return Response.of("text/html", new byte[0]);
            if (scheme.equals("data")) return data(request.url());
            String path = String.valueOf(uri.getPath());
            boolean isPacked = scheme.equals("file") && (path.startsWith(ASSETS) || path.startsWith(RESOURCES));
            WebResourceResponse own = isPacked ? null : clients.intercept(request);
            if (own != null) return intercepted(own, path);
            return switch (scheme) {
                case "http", "https" -> http(request);
                case "file" -> Response.of(typeOf(path), read(file(path)));
                case "content" ->
                    Response.of(
                            typeOf(path),
                            read(Callbacks.context().getContentResolver().openInputStream(uri)));
                default -> throw new Failure(WebViewClient.ERROR_UNSUPPORTED_SCHEME, "UNKNOWN_URL_SCHEME");
            };
        } catch (Failure named) {
            throw named;
        } catch (FileNotFoundException missing) {
            throw new Failure(WebViewClient.ERROR_UNKNOWN, "FILE_NOT_FOUND");
        } catch (UnknownHostException unknown) {
            throw new Failure(WebViewClient.ERROR_HOST_LOOKUP, "NAME_NOT_RESOLVED");
        } catch (IOException | IllegalArgumentException | SecurityException failed) {
            throw new Failure(WebViewClient.ERROR_CONNECT, "CONNECTION_FAILED");
        }
    }

    private static Response data(String url) {
        String[] parts = url.substring("data:".length()).split(",", 2);
        String text = unescape(parts.length > 1 ? parts[1] : "");
        String type = parts[0].isEmpty() ? "text/plain" : parts[0];
        return type.endsWith(";base64")
                ? Response.of(type.replace(";base64", ""), Base64.decode(text, Base64.DEFAULT))
                : Response.of(type.split(";")[0] + ";charset=utf-8", text.getBytes(StandardCharsets.UTF_8));
    }

    private static Response intercepted(WebResourceResponse own, String path) throws IOException {
        Map<String, String> headers = new TreeMap<>();
        if (own.getResponseHeaders() != null) {
            own.getResponseHeaders().forEach((name, value) -> headers.put(lower(name), String.valueOf(value)));
        }
        String type = own.getMimeType() == null ? typeOf(path) : own.getMimeType();
        headers.put("content-type", own.getEncoding() == null ? type : type + ";charset=" + own.getEncoding());
        int status = own.getStatusCode() != 0 ? own.getStatusCode() : own.getData() == null ? 404 : 200;
        return new Response(status, headers, read(own.getData()));
    }

    private static InputStream file(String path) throws IOException {
        Context context = Callbacks.context();
        if (path.startsWith(ASSETS)) return context.getAssets().open(path.substring(ASSETS.length()));
        if (!path.startsWith(RESOURCES)) return new FileInputStream(Disk.locate(path));
        String name = path.substring(RESOURCES.length()).replaceFirst("\\..*", "");
        int id = context.getResources().getIdentifier(name, null, context.getPackageName());
        if (id == 0) throw new FileNotFoundException(path);
        return context.getResources().openRawResource(id);
    }

    private Response http(Request request) throws IOException {
        if (!Permissions.has("INTERNET") || clients.settings.getBlockNetworkLoads()) {
            throw new Failure(WebViewClient.ERROR_UNKNOWN, "CACHE_MISS");
        }
        if (!Connectivity.reachesHosts()) throw new Failure(WebViewClient.ERROR_HOST_LOOKUP, "INTERNET_DISCONNECTED");
        HttpURLConnection connection = (HttpURLConnection) new URL(request.url().replace(" ", "%20")).openConnection();
        connection.setInstanceFollowRedirects(false);
        connection.setReadTimeout(TIMEOUT_MS);
        connection.setRequestMethod(request.method());
        request.headers().forEach(connection::setRequestProperty);
        connection.setRequestProperty("Accept-Encoding", "identity");
        connection.setRequestProperty("User-Agent", clients.settings.getUserAgentString());
        String cookies = CookieManager.getInstance().getCookie(request.url());
        if (cookies != null) connection.setRequestProperty("Cookie", cookies);
        if (request.body() != null) {
            connection.setDoOutput(true);
            try (OutputStream out = connection.getOutputStream()) {
                out.write(request.body());
            }
        }
        int status = connection.getResponseCode();
        Map<String, String> headers = new TreeMap<>();
        for (int i = 1; connection.getHeaderFieldKey(i) != null; i++) {
            String name = lower(connection.getHeaderFieldKey(i));
            headers.put(name, connection.getHeaderField(i));
            if (name.equals("set-cookie")) CookieManager.getInstance().setCookie(request.url(), headers.get(name));
        }
        return new Response(
                status, headers, read(status < 400 ? connection.getInputStream() : connection.getErrorStream()));
    }

    private static String typeOf(String path) {
        String extension = lower(path.substring(path.lastIndexOf('.') + 1));
        String known = MimeTypeMap.getSingleton().getMimeTypeFromExtension(extension);
        return TYPES.getOrDefault(extension, known == null ? "text/html" : known);
    }

    private static byte[] read(InputStream in) throws IOException {
        try (in) {
            return in == null ? new byte[0] : in.readNBytes(MAX_BYTES);
        }
    }

    private static String lower(String text) {
        return String.valueOf(text).toLowerCase(Locale.ROOT);
    }
}
