package droidsweep.host.system.providers;

import android.app.Activity;
import android.app.PendingIntent;
import android.content.ClipData;
import android.content.ContentValues;
import android.content.Intent;
import android.net.Uri;
import android.os.Bundle;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.system.common.Callbacks;

/** The prompt behind MediaStore.createDeleteRequest and its kin, for writing, trashing and marking as a favourite. */
public final class MediaRequests {
    public static final String PACKAGE = "com.android.providers.media";

    /** The keys that MediaStore uses. */
    private static final String ITEMS = "clip_data";

    private static final String VALUES = "content_values";
    private static final String RESULT = "result";

    private MediaRequests() {}

    static Bundle create(String method, Bundle request) {
        Intent prompt = new Intent(method)
                .setClassName(PACKAGE, PACKAGE + ".PermissionActivity")
                .putExtras(request);
        Bundle reply = new Bundle();
        reply.putParcelable(
                RESULT,
                PendingIntent.getActivity(
                        Callbacks.context(),
                        0,
                        prompt,
                        PendingIntent.FLAG_ONE_SHOT
                                | PendingIntent.FLAG_CANCEL_CURRENT
                                | PendingIntent.FLAG_IMMUTABLE));
        return reply;
    }

    @SuppressWarnings("deprecation") // API 28 lacks the replacement
    public static void show(ForeignScreen screen, Intent intent) {
        if (!(intent.getParcelableExtra(ITEMS) instanceof ClipData items)) return;
        // The providers run in the app's process, which may have ended behind this screen.
        screen.page("Allow this change?")
                .button(
                        "android:id/button1",
                        "Allow",
                        () -> Callbacks.onMainThread(0, () -> {
                            for (int i = 0; i < items.getItemCount(); i++)
                                apply(intent, items.getItemAt(i).getUri());
                            screen.finish(Activity.RESULT_OK, null);
                        }))
                .button("android:id/button2", "Deny", screen::back);
    }

    @SuppressWarnings("deprecation") // API 28 lacks the replacement
    private static void apply(Intent request, Uri item) {
        MediaProvider media = Providers.get("media");
        if ("create_delete_request".equals(request.getAction())) media.delete(item, null, null);
        else if (request.getParcelableExtra(VALUES) instanceof ContentValues row) media.update(item, row, null, null);
    }
}
