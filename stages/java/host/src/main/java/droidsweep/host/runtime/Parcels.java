package droidsweep.host.runtime;

import android.content.Intent;
import android.os.Bundle;
import android.os.Parcel;

/** Copies as a trip through the system server does: the contents are parcelled now, and unparcelled when first read. */
public final class Parcels {
    private Parcels() {}

    public static Intent copy(Intent intent) {
        if (intent == null) return null;
        Parcel parcel = Parcel.obtain();
        try {
            intent.writeToParcel(parcel, 0);
            parcel.setDataPosition(0);
            return Intent.CREATOR.createFromParcel(parcel);
        } finally {
            parcel.recycle();
        }
    }

    public static Bundle copy(Bundle bundle) {
        if (bundle == null) return null;
        Parcel parcel = Parcel.obtain();
        try {
            parcel.writeBundle(bundle);
            parcel.setDataPosition(0);
            return parcel.readBundle();
        } finally {
            parcel.recycle();
        }
    }
}
