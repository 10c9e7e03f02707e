package droidsweep.host.system.common;

import android.app.PendingIntent;
import android.content.Intent;
import android.text.TextUtils;
import android.view.View;
import android.view.ViewGroup;
import android.widget.AdapterView;
import android.widget.FrameLayout;
import android.widget.RemoteViews;
import android.widget.TextView;
import droidsweep.host.runtime.Parcels;
import droidsweep.host.runtime.Reflect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What can be tapped in the remote views of a widget or a notification. They are inflated once, to learn what is
 * visible and what it says; the intents are read from their actions, and so outlive the app's process.
 */
public final class RemoteClicks {
    /** Either its own pending intent, or what it fills into that of its list. */
    public record Click(String label, PendingIntent pending, Intent fill) {}

    /** A list, whose rows either come from a service or are given. */
    public static final class Rows {
        public PendingIntent template;
        public Intent service;
        public List<RemoteViews> given = List.of();
    }

    public final List<Click> clicks = new ArrayList<>();
    /** By the id of the list's view. */
    public final Map<Integer, Rows> lists = new LinkedHashMap<>();

    private final Map<Integer, Integer> childrenRead = new HashMap<>();

    /** Only on the main thread, while the process runs. Views that cannot be inflated offer nothing, as on a phone. */
    public RemoteClicks(RemoteViews views) {
        View root;
        try {
            root = views.apply(Callbacks.context(), new FrameLayout(Callbacks.context()));
        } catch (RuntimeException problemLoadingWidget) {
            return;
        }
        read(views, root);
    }

    private void read(RemoteViews views, View root) {
        RemoteViews portrait = Reflect.get(views, "mPortrait");
        List<RemoteViews> sized = field(views, "mSizedRemoteViews");
        if (portrait != null || sized != null) {
            read(portrait != null ? portrait : Reflect.call(views, "findSmallestRemoteView"), root);
            return;
        }
        List<Object> actions = Reflect.get(views, "mActions");
        for (Object action : actions == null ? List.of() : actions) {
            int id = field(action, "mViewId", "viewId");
            View view = root.findViewById(id);
            // A list that has an empty view is hidden until its rows come.
            if (view == null || !isVisible(view instanceof AdapterView<?> list ? (View) list.getParent() : view))
                continue;
            RemoteViews nested = field(action, "mNestedViews");
            if (nested != null) read(nested, nextChild(view));
            else readAction(action, id, view);
        }
    }

    /** Views that were added to one group have the same ids, so each is read against its own child. */
    private View nextChild(View group) {
        int place = childrenRead.merge(group.getId(), 1, Integer::sum) - 1;
        return group instanceof ViewGroup parent && place < parent.getChildCount() ? parent.getChildAt(place) : group;
    }

    private void readAction(Object action, int id, View view) {
        String kind = action.getClass().getSimpleName();
        if (kind.startsWith("SetOnClick") || kind.startsWith("SetOnCheckedChange")) {
            Object response = Reflect.has(action, "mResponse") ? Reflect.get(action, "mResponse") : action;
            PendingIntent pending = field(response, "mPendingIntent", "pendingIntent");
            Intent fill = field(response, "mFillIntent", "fillInIntent");
            if (pending != null || fill != null) clicks.add(new Click(labelOf(view), pending, Parcels.copy(fill)));
        } else if (kind.equals("SetPendingIntentTemplate")) {
            rowsOf(id).template = field(action, "mPendingIntentTemplate", "pendingIntentTemplate");
        } else if (kind.equals("SetRemoteViewsAdapterIntent")
                || kind.equals("SetRemoteCollectionItemListAdapterAction")) {
            Object items = field(action, "mItems");
            if (items != null) rowsOf(id).given = List.of(Reflect.<RemoteViews[]>get(items, "mViews"));
            else
                rowsOf(id).service =
                        Parcels.copy(RemoteClicks.<Intent>field(action, "mIntent", "intent", "mServiceIntent"));
        }
    }

    private Rows rowsOf(int id) {
        return lists.computeIfAbsent(id, key -> new Rows());
    }

    private static boolean isVisible(View view) {
        return view.getVisibility() == View.VISIBLE
                && (!(view.getParent() instanceof View parent) || isVisible(parent));
    }

    private static String labelOf(View view) {
        String words = wordsIn(view);
        return words != null ? words : view.getResources().getResourceEntryName(view.getId());
    }

    private static String wordsIn(View view) {
        if (view.getVisibility() != View.VISIBLE) return null;
        if (view instanceof TextView text && !TextUtils.isEmpty(text.getText()))
            return text.getText().toString();
        if (!TextUtils.isEmpty(view.getContentDescription()))
            return view.getContentDescription().toString();
        for (int i = 0; view instanceof ViewGroup group && i < group.getChildCount(); i++) {
            String words = wordsIn(group.getChildAt(i));
            if (words != null) return words;
        }
        return null;
    }

    /** The first of these fields that this API level has; else null. */
    private static <T> T field(Object owner, String... names) {
        for (String name : names) {
            if (Reflect.has(owner, name)) return Reflect.get(owner, name);
        }
        return null;
    }
}
