package droidsweep.host.system.services;

import com.android.i18n.timezone.ZoneInfoData;
import com.android.i18n.timezone.internal.ByteBufferIterator;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Patches;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The zones of android.text.format.Time. From API 31 the framework would map their file into memory, natively. */
public final class TimeZones {
    /**
     * The header has a version, then the offsets of the index and of the data. An entry is a name and three numbers.
     */
    private static final int VERSION_BYTES = 12;

    private static final int NAME_BYTES = 40;
    private static final int ENTRY_BYTES = 52;

    private static final Map<String, Object> zones = new ConcurrentHashMap<>();

    private TimeZones() {}

    public static void install() {
        if (Framework.API < 31) return;
        Patches.replace("android.text.format.Time$TimeCalculator#lookupZoneInfoData", call -> zone(call.arg(0)));
    }

    /** An unknown name stands for GMT. */
    private static Object zone(String name) throws IOException {
        if (zones.containsKey(name)) return zones.get(name);
        ByteBuffer file;
        try (InputStream tzdata = ZoneInfoData.class.getResourceAsStream("/usr/share/zoneinfo/tzdata")) {
            file = ByteBuffer.wrap(tzdata.readAllBytes());
        }
        int data = file.getInt(VERSION_BYTES + Integer.BYTES);
        int entry = file.getInt(VERSION_BYTES);
        for (; entry < data; entry += ENTRY_BYTES) {
            if (new String(file.array(), entry, NAME_BYTES, StandardCharsets.US_ASCII)
                    .trim()
                    .equals(name)) break;
        }
        Object zone = entry >= data
                ? zone("GMT")
                : ZoneInfoData.readTimeZone(
                        name,
                        new ByteBufferIterator(file.position(data + file.getInt(entry + NAME_BYTES))
                                .slice()));
        zones.put(name, zone);
        return zone;
    }
}
