package droidsweep.host.system.identity;

import android.accounts.Account;
import android.accounts.AccountManager;
import android.accounts.AuthenticatorDescription;
import android.accounts.IAccountAuthenticator;
import android.content.Intent;
import android.content.pm.ServiceInfo;
import android.os.Bundle;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.components.Services;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Passes the requests that need an authenticator on to the app's own. */
final class Authenticators {
    private static final String ACTION = AccountManager.ACTION_AUTHENTICATOR_INTENT;

    private Authenticators() {}

    static void install(Binders.Service service) {
        // The calls come from the app's own thread here, not from the system's.
        Patches.skip(
                "android.accounts.AbstractAccountAuthenticator#checkBinderPermission",
                "android.os.PermissionEnforcer#enforcePermission");
        service.on(
                        "getAuthenticatorTypes",
                        call -> AccountMetadata.services(ACTION).stream()
                                .map(Authenticators::typeOf)
                                .filter(Objects::nonNull)
                                .map(type -> new AuthenticatorDescription(type, InstalledApp.name(), 0, 0, 0, 0))
                                .toArray(AuthenticatorDescription[]::new))
                .run(
                        "addAccount addAccountAsUser",
                        call -> ask(
                                call,
                                call.arg(1),
                                result -> {},
                                "addAccount",
                                call.arg(1),
                                call.arg(2),
                                call.arg(3),
                                call.arg(5)))
                .run(
                        "updateCredentials",
                        call -> ask(
                                call,
                                call.<Account>arg(1).type,
                                result -> {},
                                "updateCredentials",
                                call.arg(1),
                                call.arg(2),
                                call.arg(4)))
                .run(
                        "confirmCredentialsAsUser",
                        call -> ask(
                                call,
                                call.<Account>arg(1).type,
                                result -> {},
                                "confirmCredentials",
                                call.arg(1),
                                call.arg(2)))
                .run(
                        "getAccountByTypeAndFeatures",
                        call -> Accounts.reply(
                                call,
                                describe(
                                        Stream.of(Accounts.ofType(call.arg(1)))
                                                .findFirst()
                                                .orElse(null),
                                        null)))
                .run("getAuthToken", Authenticators::getToken);
    }

    /** Null if the app has none for this type of account. */
    static ServiceInfo serviceFor(String type) {
        return AccountMetadata.services(ACTION).stream()
                .filter(service -> type.equals(typeOf(service)))
                .findFirst()
                .orElse(null);
    }

    private static String typeOf(ServiceInfo service) {
        return AccountMetadata.attribute(service, ACTION, "accountType");
    }

    private static void getToken(Call call) {
        Account account = call.arg(1);
        String tokenType = call.arg(2);
        String known = Accounts.token(account, tokenType);
        if (known != null) {
            Accounts.reply(call, describe(account, known));
            return;
        }
        ask(
                call,
                account.type,
                result -> Accounts.keepToken(account, tokenType, result.getString(AccountManager.KEY_AUTHTOKEN)),
                "getAuthToken",
                account,
                tokenType,
                call.arg(5));
    }

    private static void ask(Call call, String type, Consumer<Bundle> onResult, String method, Object... arguments) {
        ServiceInfo service = serviceFor(type);
        if (service == null) {
            Reflect.call(call.arg(0), "onError", AccountManager.ERROR_CODE_REMOTE_EXCEPTION, "bind failure");
            return;
        }
        Binders.Service response = new Binders.Service("android.accounts.IAccountAuthenticatorResponse")
                .run("onError", error -> Reflect.call(call.arg(0), "onError", error.args()))
                .run("onResult", result -> {
                    if (result.arg(0) != null) onResult.accept(result.arg(0));
                    Accounts.reply(call, result.arg(0));
                });
        Object[] all = Stream.concat(Stream.of(response.<Object>proxy()), Arrays.stream(arguments))
                .toArray();
        Services.bindForSystem(
                new Intent(ACTION).setClassName(service.packageName, service.name),
                binder -> Callbacks.onBinderThread(
                        () -> Reflect.call(IAccountAuthenticator.Stub.asInterface(binder), method, all)));
    }

    private static Bundle describe(Account account, String token) {
        Bundle result = new Bundle();
        result.putString(AccountManager.KEY_ACCOUNT_NAME, account == null ? null : account.name);
        result.putString(AccountManager.KEY_ACCOUNT_TYPE, account == null ? null : account.type);
        result.putString(AccountManager.KEY_AUTHTOKEN, token);
        return result;
    }
}
