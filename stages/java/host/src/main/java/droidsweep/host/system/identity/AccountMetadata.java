package droidsweep.host.system.identity;

import android.content.Context;
import android.content.Intent;
import android.content.pm.ServiceInfo;
import android.content.res.XmlResourceParser;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.system.common.Callbacks;
import java.io.IOException;
import java.util.List;
import org.xmlpull.v1.XmlPullParser;
import org.xmlpull.v1.XmlPullParserException;

/** The XML files in which the app's services say which accounts they authenticate or sync. */
final class AccountMetadata {
    private static final String ANDROID = "http://schemas.android.com/apk/res/android";

    private AccountMetadata() {}

    /** The services for the action, which also names their meta-data. */
    static List<ServiceInfo> services(String action) {
        return InstalledApp.resolve(InstalledApp.manifest().services, new Intent(action), null, 0).stream()
                .map(match -> match.serviceInfo)
                .toList();
    }

    /** An attribute of the root element; null if it is missing. */
    static String attribute(ServiceInfo service, String action, String name) {
        Context context = Callbacks.context();
        try (XmlResourceParser xml = service.loadXmlMetaData(context.getPackageManager(), action)) {
            if (xml == null) return null;
            while (xml.next() != XmlPullParser.START_TAG) {}
            int resource = xml.getAttributeResourceValue(ANDROID, name, 0);
            return resource == 0 ? xml.getAttributeValue(ANDROID, name) : context.getString(resource);
        } catch (IOException | XmlPullParserException unreadable) {
            return null;
        }
    }
}
