package droidsweep.host.art;

import droidsweep.host.loading.Reroute;
import java.io.PrintStream;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.ResponseCache;
import java.net.URL;
import java.net.URLStreamHandlerFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Logger;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/** Settings of the whole JVM, which on a phone end with the app's process. Each change is undone at the next reset. */
public final class Globals {
    private static final Deque<Runnable> undo = new ArrayDeque<>();

    private Globals() {}

    static synchronized void reset() {
        while (!undo.isEmpty()) undo.pop().run();
    }

    private static synchronized <T> void change(Consumer<T> setter, T old, T value) {
        setter.accept(value);
        undo.push(() -> setter.accept(old));
    }

    @Reroute(Locale.class)
    public static void setDefault(Locale value) {
        change(Locale::setDefault, Locale.getDefault(), value);
    }

    @Reroute(TimeZone.class)
    public static void setDefault(TimeZone value) {
        change(TimeZone::setDefault, TimeZone.getDefault(), value);
    }

    @Reroute(CookieHandler.class)
    public static void setDefault(CookieHandler value) {
        change(CookieHandler::setDefault, CookieHandler.getDefault(), value);
    }

    @Reroute(ResponseCache.class)
    public static void setDefault(ResponseCache value) {
        change(ResponseCache::setDefault, ResponseCache.getDefault(), value);
    }

    @Reroute(Authenticator.class)
    public static void setDefault(Authenticator value) {
        change(Authenticator::setDefault, Authenticator.getDefault(), value);
    }

    @Reroute(ProxySelector.class)
    public static void setDefault(ProxySelector value) {
        change(ProxySelector::setDefault, ProxySelector.getDefault(), value);
    }

    @Reroute(HttpsURLConnection.class)
    public static void setDefaultHostnameVerifier(HostnameVerifier value) {
        change(HttpsURLConnection::setDefaultHostnameVerifier, HttpsURLConnection.getDefaultHostnameVerifier(), value);
    }

    @Reroute(HttpsURLConnection.class)
    public static void setDefaultSSLSocketFactory(SSLSocketFactory value) {
        change(HttpsURLConnection::setDefaultSSLSocketFactory, HttpsURLConnection.getDefaultSSLSocketFactory(), value);
    }

    @Reroute(System.class)
    public static void setOut(PrintStream value) {
        change(System::setOut, System.out, value);
    }

    @Reroute(System.class)
    public static void setErr(PrintStream value) {
        change(System::setErr, System.err, value);
    }

    @Reroute(Logger.class)
    public static synchronized void addHandler(Logger logger, Handler handler) {
        logger.addHandler(handler);
        undo.push(() -> logger.removeHandler(handler));
    }

    /** Ignored, since the JDK takes a factory only once and cannot give it back. */
    @Reroute(URL.class)
    public static void setURLStreamHandlerFactory(URLStreamHandlerFactory factory) {}
}
