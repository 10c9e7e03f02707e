package droidsweep.host.web;

import android.net.Uri;
import android.webkit.RoboCookieManager;
import android.webkit.ValueCallback;
import droidsweep.host.system.common.PersistentState;
import java.util.LinkedHashMap;
import java.util.regex.Pattern;

/** The app's CookieManager. Its cookies are on the disk, and Robolectric's manager picks those for a URL. */
final class Cookies extends RoboCookieManager {
    private static final Pattern LASTING = Pattern.compile("(?i);\\s*(expires|max-age)=");
    private static final Pattern ENDED = Pattern.compile("(?i);\\s*max-age=(0\\b|-)");

    /** The URL and the header of each, by its host and name. */
    private final PersistentState<LinkedHashMap<String, String[]>> saved;

    Cookies(PersistentState<LinkedHashMap<String, String[]>> saved) {
        this.saved = saved;
    }

    @Override
    public void setCookie(String url, String header) {
        if (url == null || header == null) return;
        String host = Uri.parse(url.contains("://") ? url : "http://" + url).getHost();
        String key = host + " " + header.split("=", 2)[0].trim();
        saved.change(all ->
                all.compute(key, (same, old) -> ENDED.matcher(header).find() ? null : new String[] {url, header}));
    }

    @Override
    public String getCookie(String url) {
        RoboCookieManager jar = new RoboCookieManager();
        saved.get().values().forEach(cookie -> jar.setCookie(cookie[0], cookie[1]));
        jar.removeExpiredCookie();
        return jar.getCookie(url);
    }

    @Override
    public boolean hasCookies() {
        return !saved.get().isEmpty();
    }

    @Override
    public void removeAllCookie() {
        removeAllCookies(null);
    }

    @Override
    public void removeAllCookies(ValueCallback<Boolean> done) {
        remove(true, done);
    }

    @Override
    public void removeSessionCookie() {
        removeSessionCookies(null);
    }

    @Override
    public void removeSessionCookies(ValueCallback<Boolean> done) {
        remove(false, done);
    }

    private void remove(boolean lastingToo, ValueCallback<Boolean> done) {
        int before = saved.get().size();
        saved.change(all -> all.values()
                .removeIf(cookie -> lastingToo || !LASTING.matcher(cookie[1]).find()));
        if (done != null) done.onReceiveValue(saved.get().size() < before);
    }
}
