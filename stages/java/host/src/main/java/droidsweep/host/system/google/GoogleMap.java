package droidsweep.host.system.google;

import android.content.Context;
import android.graphics.Color;
import android.os.IBinder;
import android.os.Parcel;
import android.view.Gravity;
import android.view.View;
import android.view.ViewGroup;
import android.widget.LinearLayout;
import droidsweep.host.system.common.Callbacks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A map with no tiles, as offline. It keeps what the app sets, and its first markers can be tapped. */
final class GoogleMap extends Stub {
    private static final int GET_CAMERA_POSITION = 1;
    private static final int GET_MAX_ZOOM = 2;
    private static final int GET_MIN_ZOOM = 3;
    private static final List<Integer> MOVE_CAMERA = List.of(4, 5);
    private static final int ANIMATE_WITH_CALLBACK = 6;
    private static final int ANIMATE_WITH_DURATION = 7;
    private static final int CLEAR = 14;
    private static final int GET_MAP_TYPE = 15;
    private static final int IS_TRAFFIC_ENABLED = 17;
    private static final int IS_MY_LOCATION_ENABLED = 21;
    private static final int GET_UI_SETTINGS = 25;
    private static final int GET_PROJECTION = 26;
    private static final int SET_MAP_STYLE = 91;
    private static final int MAP_CLICK_LISTENER = 28;
    private static final int MAP_LONG_CLICK_LISTENER = 29;
    private static final int MARKER_CLICK_LISTENER = 30;
    private static final int INFO_WINDOW_CLICK_LISTENER = 32;
    /** The first method of each kind of listener. */
    private static final int ON_EVENT = 1;

    private static final int MAP_TYPE_NORMAL = 1;
    private static final int SHOWN_MARKERS = 5;
    private static final int MARKER_PIXELS = 96;

    private final LinearLayout ground;
    private final Map<Integer, IBinder> listeners = new HashMap<>();
    private MapCamera camera = new MapCamera(0, 0, MapCamera.MIN_ZOOM);
    private int shapes;

    GoogleMap(Context context) {
        super("maps.internal.IGoogleMapDelegate");
        ground = new LinearLayout(context);
        ground.setContentDescription("Google Map");
        ground.setBackgroundColor(Color.LTGRAY);
        ground.setGravity(Gravity.CENTER);
        on(GET_CAMERA_POSITION, in -> camera.position());
        on(GET_MAX_ZOOM, in -> MapCamera.MAX_ZOOM).on(GET_MIN_ZOOM, in -> MapCamera.MIN_ZOOM);
        for (int code : MOVE_CAMERA) on(code, this::move);
        on(ANIMATE_WITH_CALLBACK, in -> animate(in, false)).on(ANIMATE_WITH_DURATION, in -> animate(in, true));
        for (MapShape kind : MapShape.values()) on(kind.add, in -> add(kind, SafeParcel.read(in)));
        on(CLEAR, in -> {
            ground.removeAllViews();
            return null;
        });
        property(GET_MAP_TYPE + 1, GET_MAP_TYPE, MAP_TYPE_NORMAL);
        property(IS_TRAFFIC_ENABLED + 1, IS_TRAFFIC_ENABLED, false);
        property(IS_MY_LOCATION_ENABLED + 1, IS_MY_LOCATION_ENABLED, false);
        on(GET_UI_SETTINGS, in -> new Stub("maps.internal.IUiSettingsDelegate"));
        on(GET_PROJECTION, in -> camera.projection());
        on(SET_MAP_STYLE, in -> true);
        for (int code : List.of(
                MAP_CLICK_LISTENER, MAP_LONG_CLICK_LISTENER, MARKER_CLICK_LISTENER, INFO_WINDOW_CLICK_LISTENER)) {
            on(code, in -> listen(code, in.readStrongBinder()));
        }
        ground.setOnClickListener(view -> {
            ground.dispatchSetSelected(false);
            call(listeners.get(MAP_CLICK_LISTENER), ON_EVENT, camera.target());
        });
        ground.setOnLongClickListener(view -> {
            call(listeners.get(MAP_LONG_CLICK_LISTENER), ON_EVENT, camera.target());
            return true;
        });
    }

    /** A fragment asks again each time that it comes back from the back stack. */
    View view() {
        if (ground.getParent() instanceof ViewGroup earlier) earlier.removeView(ground);
        return ground;
    }

    private Object listen(int code, IBinder listener) {
        listeners.put(code, listener);
        return null;
    }

    private Object move(Parcel in) {
        camera = Wrapped.<UnaryOperator<MapCamera>>contentOf(in.readStrongBinder())
                .apply(camera);
        return null;
    }

    private Object animate(Parcel in, boolean hasDuration) {
        move(in);
        int millis = hasDuration ? in.readInt() : 300;
        IBinder callback = in.readStrongBinder();
        Callbacks.onMainThread(millis, () -> call(callback, ON_EVENT));
        return null;
    }

    private Stub add(MapShape kind, Map<Integer, Parcel> options) {
        Stub shape = kind.create(options, ++shapes);
        if (kind != MapShape.MARKER || ground.getChildCount() == SHOWN_MARKERS) return shape;
        Parcel title = options.get(MapShape.MARKER_TITLE_FIELD);
        View pin = new View(ground.getContext());
        pin.setContentDescription(title == null ? "Map Marker" : title.readString());
        pin.setBackgroundColor(Color.RED);
        pin.setOnClickListener(view -> tap(pin, shape, title != null));
        Consumer<Boolean> show = isVisible -> pin.setVisibility(isVisible ? View.VISIBLE : View.GONE);
        Parcel visible = options.get(MapShape.MARKER_VISIBLE_FIELD);
        show.accept(visible == null || visible.readInt() != 0);
        ground.addView(pin, MARKER_PIXELS, MARKER_PIXELS);
        return shape.watch(MapShape.SET_MARKER_VISIBLE, show).on(MapShape.REMOVE, in -> {
            ground.removeView(pin);
            return null;
        });
    }

    /** A selected pin has its info window open, and the tap is on that. Any tap closes the one that was open. */
    private void tap(View pin, Stub marker, boolean hasTitle) {
        boolean isOpen = pin.isSelected();
        ground.dispatchSetSelected(false);
        if (isOpen) call(listeners.get(INFO_WINDOW_CLICK_LISTENER), ON_EVENT, marker);
        else pin.setSelected(!ask(listeners.get(MARKER_CLICK_LISTENER), ON_EVENT, marker) && hasTitle);
    }
}
