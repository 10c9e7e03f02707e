package test.system;

import android.accounts.*;
import android.app.KeyguardManager;
import android.app.Service;
import android.content.Intent;
import android.hardware.biometrics.BiometricPrompt;
import android.hardware.fingerprint.FingerprintManager;
import android.os.*;
import android.security.keystore.*;
import java.security.*;
import java.util.Collections;
import javax.crypto.*;
import javax.crypto.spec.GCMParameterSpec;

public class Identity {
  public static class Authenticator extends Service {
    @Override
    public IBinder onBind(Intent intent) {
      return new AbstractAccountAuthenticator(this) {
        public Bundle getAuthToken(AccountAuthenticatorResponse r, Account account, String type, Bundle options) {
          Bundle result = new Bundle();
          result.putString(AccountManager.KEY_AUTHTOKEN, "token of " + account.name);
          return result;
        }

        public Bundle editProperties(AccountAuthenticatorResponse r, String type) { return null; }
        public Bundle addAccount(AccountAuthenticatorResponse r, String a, String b, String[] c,
            Bundle d) { return null; }
        public Bundle confirmCredentials(AccountAuthenticatorResponse r, Account a, Bundle b) { return null; }
        public String getAuthTokenLabel(String type) { return null; }
        public Bundle updateCredentials(AccountAuthenticatorResponse r, Account a, String b, Bundle c) { return null; }
        public Bundle hasFeatures(AccountAuthenticatorResponse r, Account a, String[] b) { return null; }
      }.getIBinder();
    }
  }

  static KeyStore store() throws Exception {
    KeyStore store = KeyStore.getInstance("AndroidKeyStore");
    store.load(null);
    return store;
  }

  static void make(Main main) throws Exception {
    KeyGenerator secrets = KeyGenerator.getInstance("AES", "AndroidKeyStore");
    secrets.init(new KeyGenParameterSpec.Builder("secret",
        KeyProperties.PURPOSE_ENCRYPT | KeyProperties.PURPOSE_DECRYPT).build());
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(Cipher.ENCRYPT_MODE, secrets.generateKey());
    byte[] sealed = cipher.doFinal("plain".getBytes());
    cipher.init(Cipher.DECRYPT_MODE, store().getKey("secret", null), new GCMParameterSpec(128, cipher.getIV()));
    main.say(new String(cipher.doFinal(sealed)));

    KeyPairGenerator pairs = KeyPairGenerator.getInstance("EC", "AndroidKeyStore");
    pairs.initialize(new KeyGenParameterSpec.Builder("pair", KeyProperties.PURPOSE_SIGN)
        .setAlgorithmParameterSpec(new java.security.spec.ECGenParameterSpec("secp384r1")).build());
    java.security.interfaces.ECPublicKey key = (java.security.interfaces.ECPublicKey) pairs.generateKeyPair().getPublic();
    main.say(key.equals(store().getCertificate("pair").getPublicKey()) && key.getParams().getOrder().bitLength() == 384);

    AccountManager accounts = AccountManager.get(main);
    Account account = new Account("ada", "test.system");
    main.attempt(() -> accounts.addAccountExplicitly(new Account("ada", "com.other"), "", null));
    accounts.addAccountExplicitly(account, "word", null);
    accounts.getAuthToken(account, "all", null, false,
        future -> main.attempt(() -> future.getResult().getString(AccountManager.KEY_AUTHTOKEN)), null);
  }

  static void prompt(Main main) {
    int pauses = main.pauses;
    new BiometricPrompt.Builder(main).setTitle("Unlock")
        .setNegativeButton("Not now", main.getMainExecutor(), (dialog, which) -> main.say("declined")).build()
        .authenticate(new CancellationSignal(), main.getMainExecutor(), new BiometricPrompt.AuthenticationCallback() {
          public void onAuthenticationSucceeded(BiometricPrompt.AuthenticationResult result) {
            main.say("unlocked after " + (main.pauses - pauses) + " pauses");
          }

          public void onAuthenticationFailed() { main.say("wrong"); }
          public void onAuthenticationError(int code, CharSequence text) { main.say("error " + code); }
        });
  }

  static void finger(Main main) {
    FingerprintManager manager = main.getSystemService(FingerprintManager.class);
    main.say(manager.isHardwareDetected() && manager.hasEnrolledFingerprints());
    manager.authenticate(null, null, 0, new FingerprintManager.AuthenticationCallback() {
      public void onAuthenticationSucceeded(FingerprintManager.AuthenticationResult result) { main.say("unlocked"); }
    }, null);
  }

  static void pin(Main main) {
    KeyguardManager keyguard = main.getSystemService(KeyguardManager.class);
    main.ask(keyguard.createConfirmDeviceCredentialIntent(null, null), result -> main.say(keyguard.isDeviceSecure()));
  }

  static void list(Main main) throws Exception {
    main.say(Collections.list(store().aliases()) + " " + AccountManager.get(main).getAccounts().length);
  }
}
