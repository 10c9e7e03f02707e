package droidsweep.host.system.google;

import android.content.Context;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.system.common.Callbacks;

/** The maps module's entry, which the app's copy of the Maps SDK makes by reflection. */
public final class Maps extends Stub {
    private static final int NEW_FRAGMENT = 2;
    private static final int NEW_VIEW = 3;
    private static final int CAMERA_UPDATE_FACTORY = 4;
    private static final int BITMAP_FACTORY = 5;
    private static final int NEW_STREET_VIEW = 7;
    private static final int NEW_STREET_VIEW_FRAGMENT = 8;
    private static final int BITMAP_FACTORY_METHODS = 8;

    private static final int GET_MAP = 1;
    private static final int FRAGMENT_CREATE_VIEW = 4;
    private static final int FRAGMENT_GET_MAP_ASYNC = 12;
    private static final int VIEW_GET_VIEW = 8;
    private static final int VIEW_GET_MAP_ASYNC = 9;
    private static final int ON_MAP_READY = 1;

    public Maps() {
        super("maps.internal.ICreator");
        on(
                NEW_FRAGMENT,
                in -> holder(
                        "IMapFragmentDelegate",
                        Wrapped.contentOf(in.readStrongBinder()),
                        FRAGMENT_CREATE_VIEW,
                        FRAGMENT_GET_MAP_ASYNC));
        on(
                NEW_VIEW,
                in -> holder(
                        "IMapViewDelegate",
                        Wrapped.contentOf(in.readStrongBinder()),
                        VIEW_GET_VIEW,
                        VIEW_GET_MAP_ASYNC));
        on(CAMERA_UPDATE_FACTORY, in -> MapCamera.updateFactory());
        on(BITMAP_FACTORY, in -> bitmapFactory());
        Handler streetView = in -> {
            throw new DeviceLimit("it needs Street View");
        };
        on(NEW_STREET_VIEW, streetView).on(NEW_STREET_VIEW_FRAGMENT, streetView);
    }

    private static Stub holder(String name, Context context, int getView, int getMapAsync) {
        GoogleMap map = new GoogleMap(context);
        return new Stub("maps.internal." + name)
                .on(GET_MAP, in -> map)
                .on(getView, in -> new Wrapped(map.view()))
                .on(getMapAsync, in -> {
                    var callback = in.readStrongBinder();
                    Callbacks.onMainThread(0, () -> call(callback, ON_MAP_READY, map));
                    return null;
                });
    }

    private static Stub bitmapFactory() {
        Stub factory = new Stub("maps.model.internal.IBitmapDescriptorFactoryDelegate");
        for (int code = 1; code <= BITMAP_FACTORY_METHODS; code++) factory.on(code, in -> new Wrapped(null));
        return factory;
    }
}
