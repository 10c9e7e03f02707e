package droidsweep.host.system.google;

import android.app.Activity;
import android.content.Intent;
import android.os.IBinder;
import droidsweep.host.activity.ForeignScreen;

/** Google Sign-In, on a phone that has no account and cannot reach Google to add one. */
public final class SignIn {
    public static final String ACTION = "com.google.android.gms.auth.GOOGLE_SIGN_IN";

    /** Each is answered by the callback's method with the same code. */
    private static final int SILENT_SIGN_IN = 101;

    private static final int SIGN_OUT = 102;
    private static final int REVOKE_ACCESS = 103;

    private static final int SIGN_IN_REQUIRED = 4;
    private static final int NETWORK_ERROR = 7;
    private static final int SIGN_IN_CANCELLED = 12_501;

    private SignIn() {}

    public static void show(ForeignScreen screen, Intent intent) {
        if (!ACTION.equals(intent.getAction())) return;
        screen.page("Sign in with Google")
                .button("android:id/button1", "Add an account", () -> fail(screen, NETWORK_ERROR))
                .button("android:id/button2", "Cancel", screen::back)
                .onBack(() -> fail(screen, SIGN_IN_CANCELLED));
    }

    static IBinder service() {
        SafeParcel noAccount = Broker.status(SIGN_IN_REQUIRED);
        return new Stub("auth.api.signin.internal.ISignInService")
                .on(SILENT_SIGN_IN, in -> Stub.call(in.readStrongBinder(), SILENT_SIGN_IN, null, noAccount))
                .on(SIGN_OUT, in -> Stub.call(in.readStrongBinder(), SIGN_OUT, Broker.status(Broker.SUCCESS)))
                .on(REVOKE_ACCESS, in -> Stub.call(in.readStrongBinder(), REVOKE_ACCESS, noAccount));
    }

    private static void fail(ForeignScreen screen, int status) {
        screen.finish(Activity.RESULT_CANCELED, new Intent().putExtra("errorCode", status));
    }
}
