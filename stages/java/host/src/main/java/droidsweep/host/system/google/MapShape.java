package droidsweep.host.system.google;

import android.os.Parcel;
import java.util.Map;

/**
 * A kind of thing on a map, with the transaction codes of its interface. Each getter follows its setter, and
 * hashCodeRemote follows equalsRemote.
 */
enum MapShape {
    POLYLINE("Polyline", 9, 15, 27, 0, Map.of(3, 2, 5, 3, 7, 4, 9, 5, 11, 6, 13, 7, 17, 8)),
    POLYGON("Polygon", 10, 19, 27, 0, Map.of(3, 2, 5, 3, 7, 4, 9, 5, 11, 6, 13, 7, 15, 8, 17, 9, 21, 10)),
    MARKER("Marker", 11, 16, 29, 2, Map.of(3, 2, 5, 3, 7, 4, 9, 8, 14, 9, 20, 10, 22, 11, 25, 14, 27, 15)),
    GROUND_OVERLAY("GroundOverlay", 12, 19, 24, 3, Map.of(3, 3, 11, 7, 13, 8, 15, 9, 17, 10)),
    TILE_OVERLAY("TileOverlay", 13, 8, 0, 0, Map.of(4, 4, 6, 3)),
    CIRCLE("Circle", 35, 17, 23, 2, Map.of(3, 2, 5, 3, 7, 4, 9, 5, 11, 6, 13, 7, 15, 8, 19, 9));

    static final int REMOVE = 1;
    static final int MARKER_TITLE_FIELD = 3;
    static final int MARKER_VISIBLE_FIELD = 9;
    static final int SET_MARKER_VISIBLE = 14;

    /** The map's method that adds one. */
    final int add;

    private final String type;
    private final int equals;
    private final int setTag;
    private final int latLngField;
    /** For each setter, the field of the options that gives the first value. */
    private final Map<Integer, Integer> fields;

    MapShape(String type, int add, int equals, int setTag, int latLngField, Map<Integer, Integer> fields) {
        this.type = type;
        this.add = add;
        this.equals = equals;
        this.setTag = setTag;
        this.latLngField = latLngField;
        this.fields = fields;
    }

    Stub create(Map<Integer, Parcel> options, int number) {
        Stub shape = new Stub("maps.model.internal.I" + type + "Delegate");
        fields.forEach((setter, field) -> {
            Parcel value = options.get(field);
            boolean isObject = field == latLngField && value != null;
            shape.property(setter, setter + 1, isObject ? new Object[] {SafeParcel.NOT_NULL, value} : value);
        });
        if (setTag != 0) shape.property(setTag, setTag + 1, new Wrapped(null));
        return shape.on(this == TILE_OVERLAY ? 3 : 2, in -> type + number)
                .on(equals, in -> in.readStrongBinder() == shape)
                .on(equals + 1, in -> number);
    }
}
