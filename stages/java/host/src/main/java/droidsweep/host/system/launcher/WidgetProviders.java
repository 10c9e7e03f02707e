package droidsweep.host.system.launcher;

import android.appwidget.AppWidgetManager;
import android.appwidget.AppWidgetProviderInfo;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.ResolveInfo;
import android.content.res.Resources;
import android.content.res.TypedArray;
import android.content.res.XmlResourceParser;
import droidsweep.host.packages.AppResources;
import droidsweep.host.packages.InstalledApp;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.xmlpull.v1.XmlPullParser;
import org.xmlpull.v1.XmlPullParserException;

/** The widgets that the manifest declares. */
final class WidgetProviders {
    /** In ascending order, as the asset manager needs them. */
    private static final int[] ATTRIBUTES = {
        android.R.attr.minWidth, android.R.attr.minHeight, android.R.attr.initialLayout, android.R.attr.configure
    };

    private WidgetProviders() {}

    /** Those that are enabled, and whose description can be read. */
    static List<AppWidgetProviderInfo> all() {
        List<AppWidgetProviderInfo> providers = new ArrayList<>();
        Intent update = new Intent(AppWidgetManager.ACTION_APPWIDGET_UPDATE);
        for (ResolveInfo match : InstalledApp.resolve(InstalledApp.manifest().receivers, update, null, 0)) {
            ActivityInfo receiver = match.activityInfo;
            int xml = receiver.metaData == null
                    ? 0
                    : receiver.metaData.getInt(AppWidgetManager.META_DATA_APPWIDGET_PROVIDER);
            try {
                providers.add(read(receiver, xml));
            } catch (IOException | XmlPullParserException | Resources.NotFoundException unreadable) {
                // A phone does not list it either.
            }
        }
        return providers;
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static AppWidgetProviderInfo read(ActivityInfo receiver, int xml)
            throws IOException, XmlPullParserException {
        AppWidgetProviderInfo info = new AppWidgetProviderInfo();
        info.provider = new ComponentName(receiver.packageName, receiver.name);
        info.providerInfo = receiver;
        info.widgetCategory = AppWidgetProviderInfo.WIDGET_CATEGORY_HOME_SCREEN;
        info.label = receiver.labelRes != 0
                ? AppResources.get().getString(receiver.labelRes)
                : receiver.nonLocalizedLabel != null
                        ? receiver.nonLocalizedLabel.toString()
                        : receiver.name.substring(receiver.name.lastIndexOf('.') + 1);
        try (XmlResourceParser parser = AppResources.get().getXml(xml)) {
            while (parser.next() != XmlPullParser.START_TAG && parser.getEventType() != XmlPullParser.END_DOCUMENT) {}
            TypedArray values = AppResources.get().obtainAttributes(parser, ATTRIBUTES);
            // The client turns these two into pixels.
            info.minWidth = values.hasValue(0) ? values.peekValue(0).data : 0;
            info.minHeight = values.hasValue(1) ? values.peekValue(1).data : 0;
            info.initialLayout = values.getResourceId(2, 0);
            if (values.hasValue(3)) info.configure = new ComponentName(receiver.packageName, values.getString(3));
            values.recycle();
        }
        return info;
    }
}
