package droidsweep.host.web;

import android.content.Context;
import android.content.SharedPreferences;
import android.net.Uri;
import android.webkit.WebStorage;
import droidsweep.host.system.common.Callbacks;
import java.io.File;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** One origin's localStorage. It is among the app's files, so it lasts exactly as long as they do. */
final class LocalStorage extends AbstractMap<String, String> {
    private static final String PREFIX = "WebViewStorage-";

    /** What the app itself can do with it. */
    static final class OfAllOrigins extends WebStorage {
        @Override
        public void deleteOrigin(String origin) {
            Uri uri = Uri.parse(origin);
            new LocalStorage(uri.getScheme() + "://" + Objects.toString(uri.getHost(), "")).clear();
        }

        @Override
        public void deleteAllData() {
            String[] files = new File(Callbacks.context().getDataDir(), "shared_prefs").list();
            for (String name : Objects.requireNonNullElse(files, new String[0])) {
                if (name.startsWith(PREFIX) && name.endsWith(".xml"))
                    new LocalStorage(Uri.decode(name.substring(PREFIX.length(), name.lastIndexOf('.')))).clear();
            }
        }
    }

    private final SharedPreferences file;

    LocalStorage(String origin) {
        file = Callbacks.context().getSharedPreferences(PREFIX + Uri.encode(origin), Context.MODE_PRIVATE);
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
        Map<String, String> sorted = new TreeMap<>();
        file.getAll().forEach((key, value) -> sorted.put(key, String.valueOf(value)));
        return Collections.unmodifiableMap(sorted).entrySet();
    }

    @Override
    public String get(Object key) {
        return file.getString((String) key, null);
    }

    @Override
    public String put(String key, String value) {
        String old = get(key);
        file.edit().putString(key, value).commit();
        return old;
    }

    @Override
    public String remove(Object key) {
        return put((String) key, null);
    }

    @Override
    public void clear() {
        file.edit().clear().commit();
    }
}
