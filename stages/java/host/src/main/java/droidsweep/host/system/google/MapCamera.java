package droidsweep.host.system.google;

import android.graphics.Point;
import android.os.Parcel;
import droidsweep.host.window.Display;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Where a map looks. It fills the screen, faces north, and has as many pixels to a degree in each direction. */
record MapCamera(double latitude, double longitude, float zoom) {
    static final float MIN_ZOOM = 3;
    static final float MAX_ZOOM = 21;

    private static final double WORLD_PIXELS = 512;

    MapCamera {
        zoom = Math.max(MIN_ZOOM, Math.min(MAX_ZOOM, zoom));
    }

    /** In the order of ICameraUpdateFactoryDelegate's methods. */
    static Stub updateFactory() {
        Stub.Handler toBounds = in -> {
            Map<Integer, Parcel> corners = SafeParcel.read(in);
            MapCamera from = at(SafeParcel.readField(corners.get(2)), 0);
            MapCamera to = at(SafeParcel.readField(corners.get(3)), 0);
            double span = Math.max(to.latitude - from.latitude, Math.abs(to.longitude - from.longitude));
            float zoom = (float) (Math.log(360 / span) / Math.log(2));
            return jump(new MapCamera((from.latitude + to.latitude) / 2, (from.longitude + to.longitude) / 2, zoom));
        };
        return new Stub("maps.internal.ICameraUpdateFactoryDelegate")
                .on(1, in -> zoomBy(1))
                .on(2, in -> zoomBy(-1))
                .on(3, in -> {
                    float x = in.readFloat();
                    float y = in.readFloat();
                    return update(camera -> camera.moved(x, y));
                })
                .on(4, in -> {
                    float zoom = in.readFloat();
                    return update(camera -> camera.zoomed(zoom));
                })
                .on(5, in -> zoomBy(in.readFloat()))
                .on(6, in -> zoomBy(in.readFloat()))
                .on(7, in -> {
                    Map<Integer, Parcel> position = SafeParcel.read(in);
                    return jump(at(
                            SafeParcel.readField(position.get(2)),
                            position.get(3).readFloat()));
                })
                .on(8, in -> {
                    MapCamera target = at(SafeParcel.read(in), 0);
                    return update(camera -> target.zoomed(camera.zoom));
                })
                .on(9, in -> jump(at(SafeParcel.read(in), in.readFloat())))
                .on(10, toBounds)
                .on(11, toBounds);
    }

    /** As a LatLng. */
    SafeParcel target() {
        return new SafeParcel(Map.of(2, latitude, 3, longitude));
    }

    /** As a CameraPosition. */
    SafeParcel position() {
        return new SafeParcel(Map.of(2, target(), 3, zoom));
    }

    /** Its methods are fromScreenLocation, toScreenLocation and getVisibleRegion. */
    Stub projection() {
        int x = Display.bounds().centerX();
        int y = Display.bounds().centerY();
        SafeParcel southWest = moved(-x, y).target();
        SafeParcel northEast = moved(x, -y).target();
        SafeParcel bounds = new SafeParcel(Map.of(2, southWest, 3, northEast));
        return new Stub("maps.internal.IProjectionDelegate")
                .on(1, in -> {
                    Point point = Wrapped.contentOf(in.readStrongBinder());
                    return moved(point.x - x, point.y - y).target();
                })
                .on(2, in -> {
                    MapCamera place = at(SafeParcel.read(in), 0);
                    return new Wrapped(
                            new Point((int) Math.round(x + (place.longitude - longitude) * pixelsPerDegree()), (int)
                                    Math.round(y - (place.latitude - latitude) * pixelsPerDegree())));
                })
                .on(
                        3,
                        in -> new SafeParcel(Map.of(
                                2,
                                southWest,
                                3,
                                moved(x, y).target(),
                                4,
                                moved(-x, -y).target(),
                                5,
                                northEast,
                                6,
                                bounds)));
    }

    private double pixelsPerDegree() {
        return WORLD_PIXELS * Math.pow(2, zoom) / 360;
    }

    private MapCamera moved(double right, double down) {
        return new MapCamera(latitude - down / pixelsPerDegree(), longitude + right / pixelsPerDegree(), zoom);
    }

    private MapCamera zoomed(float to) {
        return new MapCamera(latitude, longitude, to);
    }

    private static MapCamera at(Map<Integer, Parcel> latLng, float zoom) {
        return new MapCamera(latLng.get(2).readDouble(), latLng.get(3).readDouble(), zoom);
    }

    private static Wrapped zoomBy(float steps) {
        return update(camera -> camera.zoomed(camera.zoom + steps));
    }

    private static Wrapped jump(MapCamera to) {
        return update(camera -> to);
    }

    private static Wrapped update(UnaryOperator<MapCamera> move) {
        return new Wrapped(move);
    }
}
