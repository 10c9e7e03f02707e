package droidsweep.host.system.media;

import android.os.Bundle;
import android.os.CancellationSignal;
import android.os.ParcelFileDescriptor;
import android.print.PageRange;
import android.print.PrintAttributes;
import android.print.PrintDocumentAdapter;
import android.view.View;
import android.webkit.GeolocationPermissions;
import android.webkit.ValueCallback;
import android.webkit.WebBackForwardList;
import android.webkit.WebChromeClient;
import android.webkit.WebHistoryItem;
import android.webkit.WebSettings;
import android.webkit.WebStorage;
import android.webkit.WebView;
import android.webkit.WebViewClient;
import android.webkit.WebViewFactoryProvider;
import android.webkit.WebViewProvider;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.common.Callbacks;
import droidsweep.host.system.network.Connectivity;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import org.robolectric.fakes.RoboWebSettings;

/** The WebViewProvider. It draws nothing, and reports each page as loaded or as unreachable. */
public final class EmptyWebView implements InvocationHandler {
    /** The view's own behaviour serves for these. */
    private static final Set<String> INHERITED = Set.of(
            "setFrame",
            "setLayoutParams",
            "requestFocus",
            "dispatchKeyEvent",
            "performLongClick",
            "performAccessibilityAction");

    private static final int LOAD_MS = 50;

    private final WebView view;
    private final Object access;
    private final WebSettings settings = new RoboWebSettings();
    private WebViewClient client = new WebViewClient();
    private WebChromeClient chrome;
    private String url;
    private boolean destroyed;

    private EmptyWebView(WebView view, Object access) {
        this.view = view;
        this.access = access;
    }

    public static void install() {
        Patches.useRealCode("android.webkit.WebView");
        Patches.replace(
                "android.webkit.WebViewFactory#getProvider",
                call -> proxy(WebViewFactoryProvider.class, EmptyWebView::answerFactory));
        Patches.replace("android.webkit.WebView#getCurrentWebViewPackage", call -> null);
    }

    private static Object answerFactory(Object self, Method method, Object[] arguments) {
        return switch (method.getName()) {
            case "createWebView" ->
                proxy(WebViewProvider.class, new EmptyWebView((WebView) arguments[0], arguments[1]));
            case "getStatics" -> proxy(method.getReturnType(), EmptyWebView::answerFactory);
            case "getWebStorage" -> new WebStorage();
            case "getGeolocationPermissions" -> new GeolocationPermissions();
            default -> Reflect.defaultOf(method.getReturnType());
        };
    }

    @Override
    @SuppressWarnings("unchecked") // the method name decides the types of the arguments
    public Object invoke(Object self, Method method, Object[] arguments) {
        String name = method.getName();
        if (INHERITED.contains(name)) {
            return Reflect.call(access, "super_" + name, arguments == null ? new Object[0] : arguments);
        }
        switch (name) {
            case "setWebViewClient" ->
                client = arguments[0] == null ? new WebViewClient() : (WebViewClient) arguments[0];
            case "setWebChromeClient" -> chrome = (WebChromeClient) arguments[0];
            case "loadUrl", "postUrl" -> load((String) arguments[0]);
            case "loadData", "loadDataWithBaseURL" -> load("about:blank");
            case "reload" -> load(url);
            case "destroy" -> destroyed = true;
            case "onMeasure" -> Reflect.call(access, "setMeasuredDimension", size(arguments[0]), size(arguments[1]));
            case "evaluateJavaScript" -> {
                if (arguments[1] != null) later(() -> ((ValueCallback<String>) arguments[1]).onReceiveValue("null"));
            }
            default -> {
                return answer(method, arguments);
            }
        }
        return null;
    }

    private Object answer(Method method, Object[] arguments) {
        return switch (method.getName()) {
            case "getViewDelegate", "getScrollDelegate" -> proxy(method.getReturnType(), this);
            case "getHandler", "findFocus" -> arguments[0];
            case "getSettings" -> settings;
            case "getWebViewClient" -> client;
            case "getWebChromeClient" -> chrome;
            case "getUrl", "getOriginalUrl", "getTitle" -> url;
            case "getProgress" -> 100;
            case "getScale" -> 1f;
            case "onTouchEvent" -> true;
            case "getHitTestResult" -> new WebView.HitTestResult();
            case "copyBackForwardList" -> new NoHistory();
            case "createPrintDocumentAdapter" -> new EmptyDocument();
            case "createWebMessageChannel" -> throw new DeviceLimit("it needs a WebView's content");
            default -> Reflect.defaultOf(method.getReturnType());
        };
    }

    /** The page has no content, so printing it fails as a page that cannot be laid out does. */
    private static final class EmptyDocument extends PrintDocumentAdapter {
        @Override
        public void onLayout(
                PrintAttributes old,
                PrintAttributes wanted,
                CancellationSignal signal,
                LayoutResultCallback callback,
                Bundle extras) {
            callback.onLayoutFailed(null);
        }

        @Override
        public void onWrite(
                PageRange[] pages, ParcelFileDescriptor to, CancellationSignal signal, WriteResultCallback callback) {
            callback.onWriteFailed(null);
        }
    }

    @SuppressWarnings("deprecation") // apps still use this part of Android
    private void load(String address) {
        if (address == null || address.startsWith("javascript:")) return;
        url = address;
        later(() -> {
            client.onPageStarted(view, address, null);
            if (address.startsWith("http") && !Connectivity.reachesHosts()) {
                client.onReceivedError(
                        view, WebViewClient.ERROR_HOST_LOOKUP, "net::ERR_INTERNET_DISCONNECTED", address);
            }
            if (chrome != null) chrome.onProgressChanged(view, 100);
            client.onPageFinished(view, address);
        });
    }

    private void later(Runnable work) {
        Callbacks.onMainThread(LOAD_MS, () -> {
            if (!destroyed) work.run();
        });
    }

    private static int size(Object measureSpec) {
        int spec = (Integer) measureSpec;
        return View.MeasureSpec.getMode(spec) == View.MeasureSpec.EXACTLY ? View.MeasureSpec.getSize(spec) : 0;
    }

    private static Object proxy(Class<?> type, InvocationHandler handler) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
    }

    private static final class NoHistory extends WebBackForwardList {
        private static final long serialVersionUID = 1;

        @Override
        public WebHistoryItem getCurrentItem() {
            return null;
        }

        @Override
        public int getCurrentIndex() {
            return -1;
        }

        @Override
        public WebHistoryItem getItemAtIndex(int index) {
            return null;
        }

        @Override
        public int getSize() {
            return 0;
        }

        @Override
        protected WebBackForwardList clone() {
            return this;
        }
    }
}
