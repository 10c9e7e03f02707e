package droidsweep.host.system.components;

import android.content.Intent;
import android.net.Uri;
import droidsweep.host.actions.Actions;
import droidsweep.host.actions.Request;
import droidsweep.host.activity.Activities;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.system.providers.Documents;
import droidsweep.host.system.storage.SampleFiles;
import java.util.ArrayList;
import java.util.List;

/** The action send-intent: an intent from another app or from the system. */
public final class IncomingIntents {
    private IncomingIntents() {}

    public static void install() {
        Actions.register("send-intent", request -> {
            Intent intent = intentOf(request);
            switch (request.text("to")) {
                case "activity" -> Activities.start(intent.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK), intent.getType());
                case "service" -> Services.start(intent, intent.getType(), false);
                default -> Broadcasts.send(intent);
            }
        });
    }

    private static Intent intentOf(Request request) {
        Intent intent =
                new Intent(orNull(request.text("action"))).setClassName(InstalledApp.name(), request.text("component"));
        request.texts("categories").forEach(intent::addCategory);
        String data = orNull(request.text("data"));
        String type = orNull(request.text("mime_type"));
        intent.setDataAndType(data == null ? null : Uri.parse(data), type);
        for (String extra : request.texts("extras")) {
            String[] parts = extra.split("=", 2);
            intent.putExtra(parts[0], parts.length > 1 ? parts[1] : "");
        }
        if (type != null && data == null && intent.getExtras() == null) {
            attach(intent, Documents.uriOf(SampleFiles.ofType(type)));
        }
        return intent;
    }

    private static void attach(Intent intent, Uri file) {
        intent.addFlags(Intent.FLAG_GRANT_READ_URI_PERMISSION);
        if (Intent.ACTION_SEND.equals(intent.getAction())) {
            intent.putExtra(Intent.EXTRA_STREAM, file);
        } else if (Intent.ACTION_SEND_MULTIPLE.equals(intent.getAction())) {
            intent.putParcelableArrayListExtra(Intent.EXTRA_STREAM, new ArrayList<>(List.of(file)));
        } else {
            intent.setDataAndType(file, intent.getType());
        }
    }

    private static String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
