package droidsweep.host.web;

import android.webkit.GeolocationPermissions;
import android.webkit.ServiceWorkerClient;
import android.webkit.ServiceWorkerController;
import android.webkit.ServiceWorkerWebSettings;
import android.webkit.WebView;
import android.webkit.WebViewFactoryProvider;
import android.webkit.WebViewProvider;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.PersistentState;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;

/** Plays the package that implements WebView. See docs/webview.md. */
public final class WebViews {
    public static final String USER_AGENT = "Mozilla/5.0 (Linux; Android 10; K; wv) AppleWebKit/537.36 "
            + "(KHTML, like Gecko) Version/4.0 Chrome/124.0.0.0 Mobile Safari/537.36";

    private static final PersistentState<LinkedHashMap<String, String[]>> savedCookies =
            new PersistentState<>("cookies", LinkedHashMap::new);

    private static Object cookies;

    private WebViews() {}

    public static void install() {
        Patches.useRealCode("android.webkit.WebView", "android.webkit.WebStorage");
        Patches.replace(
                "android.webkit.WebViewFactory#getProvider",
                call -> proxy(WebViewFactoryProvider.class, WebViews::answer));
        Patches.replace("android.webkit.WebView#getCurrentWebViewPackage", call -> null);
        Patches.replace("android.webkit.CookieManager#getInstance", call -> cookies());
        Events.CLEAR_DATA.add(savedCookies::clear);
        Events.PROCESS_END.add(() -> cookies = null);
        Tab.install();
    }

    private static synchronized Object cookies() {
        if (cookies == null) cookies = new Cookies(savedCookies);
        return cookies;
    }

    static Object proxy(Class<?> type, InvocationHandler handler) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
    }

    private static Object answer(Object self, Method method, Object[] arguments) {
        return switch (method.getName()) {
            case "createWebView" -> proxy(WebViewProvider.class, new Provider((WebView) arguments[0], arguments[1]));
            case "getStatics" -> proxy(method.getReturnType(), WebViews::answer);
            case "getDefaultUserAgent" -> USER_AGENT;
            case "getWebStorage" -> new LocalStorage.OfAllOrigins();
            case "getGeolocationPermissions" -> new GeolocationPermissions();
            case "getServiceWorkerController" -> new NoServiceWorkers();
            default -> Reflect.defaultOf(method.getReturnType());
        };
    }

    private static final class NoServiceWorkers extends ServiceWorkerController {
        @SuppressWarnings("deprecation") // only apps may not construct one
        NoServiceWorkers() {}

        @Override
        public void setServiceWorkerClient(ServiceWorkerClient client) {}

        @Override
        public ServiceWorkerWebSettings getServiceWorkerWebSettings() {
            throw new DeviceLimit("it needs a WebView's service workers");
        }
    }
}
