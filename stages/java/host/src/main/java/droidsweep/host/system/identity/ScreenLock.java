package droidsweep.host.system.identity;

import android.app.Activity;
import android.content.DialogInterface;
import android.content.Intent;
import android.hardware.biometrics.BiometricManager;
import android.hardware.biometrics.BiometricPrompt;
import android.os.Bundle;
import android.os.CancellationSignal;
import android.os.Handler;
import android.os.Looper;
import droidsweep.host.activity.Activities;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.IntConsumer;

/** The phone has a PIN and one fingerprint. */
public final class ScreenLock {
    private static final String CONFIRM = "android.app.action.CONFIRM_DEVICE_CREDENTIAL";
    private static final String FINGERPRINTS = "android.hardware.fingerprint.FingerprintManager";
    private static final String ID = "com.android.systemui:id/";
    private static final int FINGER_MS = 1_500;

    private ScreenLock() {}

    public static void install() {
        for (String method : List.of(
                "android.app.KeyguardManager#isDeviceSecure",
                "android.app.KeyguardManager#isKeyguardSecure",
                FINGERPRINTS + "#isHardwareDetected",
                FINGERPRINTS + "#hasEnrolledFingerprints")) Patches.replace(method, call -> true);
        Patches.replace(
                "android.hardware.biometrics.BiometricManager#canAuthenticate",
                call -> BiometricManager.BIOMETRIC_SUCCESS);
        Patches.replace("android.app.KeyguardManager#createConfirmDeviceCredentialIntent", call -> new Intent(CONFIRM));
        Patches.run("android.hardware.biometrics.BiometricPrompt#authenticate", ScreenLock::prompt);
        Patches.run(FINGERPRINTS + "#authenticate", ScreenLock::awaitFinger);
    }

    /** The page of Settings that asks for the PIN. */
    public static void show(ForeignScreen screen, Intent intent) {
        if (!CONFIRM.equals(intent.getAction())) return;
        screen.page("Confirm your PIN")
                .button("android:id/button1", "Enter the PIN", () -> screen.finish(Activity.RESULT_OK, null))
                .button("android:id/button2", "Cancel", screen::back);
    }

    private static void prompt(Call call) {
        BiometricPrompt prompt = call.self();
        Executor executor = call.first(Executor.class);
        BiometricPrompt.AuthenticationCallback callback = call.first(BiometricPrompt.AuthenticationCallback.class);
        CharSequence title = Framework.API >= 30 ? prompt.getTitle() : textOf(prompt, "title");
        CharSequence negative = Framework.API >= 30 ? prompt.getNegativeButtonText() : textOf(prompt, "negative_text");
        ForeignScreen screen =
                new ForeignScreen("com.android.systemui.BiometricPrompt", true).page(String.valueOf(title));
        IntConsumer fail = error -> {
            if (Activities.closeOverlay(screen))
                executor.execute(() -> callback.onAuthenticationError(error, "Authentication canceled"));
        };
        screen.button(ID + "biometric_icon", "Touch the sensor", () -> {
            Activities.closeOverlay(screen);
            Object crypto = call.first(BiometricPrompt.CryptoObject.class);
            BiometricPrompt.AuthenticationResult result = Framework.API >= 30
                    ? Reflect.make(
                            BiometricPrompt.AuthenticationResult.class,
                            crypto,
                            BiometricPrompt.AUTHENTICATION_RESULT_TYPE_BIOMETRIC)
                    : Reflect.make(BiometricPrompt.AuthenticationResult.class, crypto, null, 0);
            executor.execute(() -> callback.onAuthenticationSucceeded(result));
        });
        screen.button(ID + "indicator", "Use a wrong finger", () -> executor.execute(callback::onAuthenticationFailed));
        Object button = Reflect.get(prompt, "mNegativeButtonInfo");
        if (button != null) {
            screen.button(ID + "button_negative", String.valueOf(negative), () -> {
                Activities.closeOverlay(screen);
                DialogInterface.OnClickListener listener = Reflect.get(button, "listener");
                Reflect.<Executor>get(button, "executor")
                        .execute(() -> listener.onClick(null, DialogInterface.BUTTON_NEGATIVE));
            });
        }
        Activities.showOverlay(screen.onBack(() -> fail.accept(BiometricPrompt.BIOMETRIC_ERROR_USER_CANCELED)));
        call.first(CancellationSignal.class)
                .setOnCancelListener(() -> fail.accept(BiometricPrompt.BIOMETRIC_ERROR_CANCELED));
    }

    private static CharSequence textOf(BiometricPrompt prompt, String key) {
        return Reflect.<Bundle>get(prompt, "mBundle").getCharSequence(key);
    }

    /** With the old API the app draws the prompt, so there is nothing to tap: the finger comes by itself. */
    private static void awaitFinger(Call call) {
        Object callback = call.first(Reflect.type(FINGERPRINTS + "$AuthenticationCallback"));
        Class<?> type = Reflect.type(FINGERPRINTS + "$AuthenticationResult");
        Object result = Framework.API >= 30
                ? Reflect.make(type, call.arg(0), null, 0, true)
                : Reflect.make(type, call.arg(0), null, 0);
        CancellationSignal signal = call.first(CancellationSignal.class);
        Handler given = call.first(Handler.class);
        Runnable touch = () -> {
            if (signal == null || !signal.isCanceled()) Reflect.call(callback, "onAuthenticationSucceeded", result);
        };
        (given == null ? new Handler(Looper.getMainLooper()) : given).postDelayed(touch, FINGER_MS);
    }
}
