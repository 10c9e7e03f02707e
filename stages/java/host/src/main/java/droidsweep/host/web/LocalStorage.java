package droidsweep.host.web;

import android.content.Context;
import android.content.SharedPreferences;
import android.net.Uri;
import droidsweep.host.system.common.Callbacks;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One origin's localStorage. It is among the app's files, so it lasts exactly as long as they do. */
final class LocalStorage extends AbstractMap<String, String> {
    private final SharedPreferences file;

    LocalStorage(String origin) {
        file = Callbacks.context().getSharedPreferences("WebViewStorage-" + Uri.encode(origin), Context.MODE_PRIVATE);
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
