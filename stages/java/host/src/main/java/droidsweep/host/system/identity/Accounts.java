package droidsweep.host.system.identity;

import android.accounts.Account;
import android.accounts.AccountManager;
import android.content.Intent;
import android.os.Bundle;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.PersistentState;
import droidsweep.host.system.components.Broadcasts;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The accounts on the phone, which are only those that the app adds. */
public final class Accounts {
    private record Id(String name, String type) implements Serializable {
        static Id of(Account account) {
            return new Id(account.name, account.type);
        }
    }

    private static final String PASSWORD = "password";
    private static final String DATA = "data:";
    private static final String TOKEN = "token:";
    private static final PersistentState<LinkedHashMap<Id, HashMap<String, String>>> accounts =
            new PersistentState<>("accounts", LinkedHashMap::new);

    private Accounts() {}

    public static void install() {
        Patches.useRealCode("android.accounts.AccountManager");
        Binders.Service service = Binders.service("account", "android.accounts.IAccountManager")
                .on("getAccounts getAccountsAsUser getAccountsByTypeForPackage", call -> ofType(call.arg(0)))
                .on("getAccountsForPackage", call -> ofType(null))
                .on(
                        "addAccountExplicitly addAccountExplicitlyWithVisibility",
                        call -> add(call.arg(0), call.arg(1), call.arg(2)))
                .on("removeAccountExplicitly", call -> remove(call.arg(0)))
                .on("getPassword", call -> read(call.arg(0), PASSWORD))
                .on("getUserData", call -> read(call.arg(0), DATA + call.arg(1)))
                .on("peekAuthToken", call -> token(call.arg(0), call.arg(1)))
                .run("setPassword", call -> write(call.arg(0), PASSWORD, call.arg(1)))
                .run("clearPassword", call -> write(call.arg(0), PASSWORD, null))
                .run("setUserData", call -> write(call.arg(0), DATA + call.arg(1), call.arg(2)))
                .run("setAuthToken", call -> keepToken(call.arg(0), call.arg(1), call.arg(2)))
                .run(
                        "invalidateAuthToken",
                        call -> accounts.change(all -> all.values()
                                .forEach(values -> values.entrySet()
                                        .removeIf(entry -> entry.getKey().startsWith(TOKEN)
                                                && Objects.equals(entry.getValue(), call.arg(1))))))
                .on("accountAuthenticated setAccountVisibility hasAccountAccess", call -> true)
                .on("getAccountVisibility", call -> AccountManager.VISIBILITY_VISIBLE)
                .run("removeAccount removeAccountAsUser", call -> reply(call, flag(remove(call.arg(1)))))
                .run("hasFeatures", call -> reply(call, flag(false)))
                .run("getAccountsByFeatures", call -> {
                    Bundle result = new Bundle();
                    result.putParcelableArray(AccountManager.KEY_ACCOUNTS, ofType(call.arg(1)));
                    reply(call, result);
                });
        Authenticators.install(service);
        Sync.install();
    }

    static Account[] ofType(String type) {
        return accounts.get().keySet().stream()
                .filter(id -> type == null || type.equals(id.type()))
                .map(id -> new Account(id.name(), id.type()))
                .toArray(Account[]::new);
    }

    static String token(Account account, String tokenType) {
        return read(account, TOKEN + tokenType);
    }

    static void keepToken(Account account, String tokenType, String token) {
        write(account, TOKEN + tokenType, token);
    }

    static void reply(Call call, Bundle result) {
        Reflect.call(call.arg(0), "onResult", result);
    }

    private static boolean add(Account account, String password, Bundle data) {
        if (Authenticators.serviceFor(account.type) == null) {
            throw PlatformExceptions.mark(new SecurityException(
                    "uid " + InstalledApp.UID + " cannot explicitly add accounts of type: " + account.type));
        }
        if (accounts.get().containsKey(Id.of(account))) return false;
        HashMap<String, String> values = new HashMap<>();
        values.put(PASSWORD, password);
        if (data != null) data.keySet().forEach(key -> values.put(DATA + key, data.getString(key)));
        accounts.change(all -> all.put(Id.of(account), values));
        announce();
        return true;
    }

    private static boolean remove(Account account) {
        if (!accounts.get().containsKey(Id.of(account))) return false;
        accounts.change(all -> all.remove(Id.of(account)));
        announce();
        return true;
    }

    private static String read(Account account, String key) {
        Map<String, String> values = accounts.get().get(Id.of(account));
        return values == null ? null : values.get(key);
    }

    private static void write(Account account, String key, String value) {
        if (accounts.get().containsKey(Id.of(account)))
            accounts.change(all -> all.get(Id.of(account)).put(key, value));
    }

    private static Bundle flag(boolean value) {
        Bundle result = new Bundle();
        result.putBoolean(AccountManager.KEY_BOOLEAN_RESULT, value);
        return result;
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private static void announce() {
        for (String action :
                List.of(AccountManager.ACTION_VISIBLE_ACCOUNTS_CHANGED, AccountManager.LOGIN_ACCOUNTS_CHANGED_ACTION)) {
            Broadcasts.send(new Intent(action).setPackage(InstalledApp.name()));
        }
    }
}
