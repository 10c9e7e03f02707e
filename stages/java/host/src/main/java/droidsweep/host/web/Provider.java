package droidsweep.host.web;

import android.graphics.Canvas;
import android.net.Uri;
import android.os.Bundle;
import android.os.CancellationSignal;
import android.os.ParcelFileDescriptor;
import android.print.PageRange;
import android.print.PrintAttributes;
import android.print.PrintDocumentAdapter;
import android.view.MotionEvent;
import android.view.View;
import android.view.inputmethod.EditorInfo;
import android.webkit.DownloadListener;
import android.webkit.ValueCallback;
import android.webkit.WebChromeClient;
import android.webkit.WebView;
import android.webkit.WebViewClient;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.runtime.Reflect;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The WebViewProvider and its delegates: passes each call of a WebView to its {@link Tab} or its {@link RowView}. */
final class Provider implements InvocationHandler {
    /** The view's own behaviour serves for these. */
    private static final Set<String> INHERITED = Set.of(
            "setFrame",
            "setLayoutParams",
            "requestFocus",
            "dispatchKeyEvent",
            "performLongClick",
            "performAccessibilityAction");

    private final WebView view;
    private final Object access;
    private final Clients clients;
    private final Tab tab;
    private final RowView rows;

    Provider(WebView view, Object access) {
        this.view = view;
        this.access = access;
        clients = new Clients(view);
        tab = new Tab(clients, this::show);
        rows = new RowView(view, tab);
    }

    private void show(List<Page.Row> shown) {
        rows.show(shown);
    }

    @Override
    @SuppressWarnings("unchecked") // the method name decides the types of the arguments
    public Object invoke(Object self, Method method, Object[] arguments) {
        String name = method.getName();
        if (INHERITED.contains(name)) {
            return Reflect.call(access, "super_" + name, arguments == null ? new Object[0] : arguments);
        }
        switch (name) {
            case "init" -> {
                view.setWillNotDraw(false);
                view.setFocusableInTouchMode(true);
            }
            case "setWebViewClient" -> clients.view = (WebViewClient) arguments[0];
            case "setWebChromeClient" -> clients.chrome = (WebChromeClient) arguments[0];
            case "setDownloadListener" -> clients.downloads = (DownloadListener) arguments[0];
            case "addJavascriptInterface" -> tab.bridge.add((String) arguments[1], arguments[0]);
            case "removeJavascriptInterface" -> tab.bridge.remove((String) arguments[0]);
            case "loadUrl" ->
                loadUrl((String) arguments[0], arguments.length > 1 ? (Map<String, String>) arguments[1] : null);
            case "postUrl" -> tab.load(Request.post((String) arguments[0], (byte[]) arguments[1]));
            case "loadData" -> {
                String encoding = "base64".equals(arguments[2]) ? ";base64," : ",";
                loadUrl("data:" + (arguments[1] == null ? "text/html" : arguments[1]) + encoding + arguments[0], null);
            }
            case "loadDataWithBaseURL" -> loadText((String) arguments[0], (String) arguments[1], (String) arguments[2]);
            case "evaluateJavaScript" -> tab.evaluate((String) arguments[0], (ValueCallback<String>) arguments[1]);
            case "reload" -> tab.go(0);
            case "goBack" -> tab.go(-1);
            case "goForward" -> tab.go(1);
            case "goBackOrForward" -> tab.go((Integer) arguments[0]);
            case "clearHistory" -> tab.history.keepOnlyCurrent();
            case "onAttachedToWindow" -> tab.setLeft(false);
            case "onDetachedFromWindow" -> tab.setLeft(true);
            case "destroy" -> tab.destroy();
            case "onDraw" -> rows.draw((Canvas) arguments[0]);
            case "onMeasure" -> {
                int width = View.getDefaultSize(0, (Integer) arguments[0]);
                int height = View.resolveSize(rows.heightAt(width), (Integer) arguments[1]);
                Reflect.call(access, "setMeasuredDimension", width, height);
            }
            default -> {
                return answer(method, arguments);
            }
        }
        return null;
    }

    private Object answer(Method method, Object[] arguments) {
        return switch (method.getName()) {
            case "getViewDelegate", "getScrollDelegate" -> WebViews.proxy(method.getReturnType(), this);
            case "getHandler", "findFocus" -> arguments[0];
            case "getSettings" -> clients.settings;
            case "getWebViewClient" -> clients.orDefault();
            case "getWebChromeClient" -> clients.chrome;
            case "getUrl", "getOriginalUrl" -> tab.url();
            case "getTitle" -> tab.title();
            case "getProgress" -> 100;
            case "getScale" -> 1f;
            case "canGoBack" -> tab.canGo(-1);
            case "canGoForward" -> tab.canGo(1);
            case "canGoBackOrForward" -> tab.canGo((Integer) arguments[0]);
            case "copyBackForwardList" -> tab.history.clone();
            case "saveState" -> tab.history.save((Bundle) arguments[0]);
            case "restoreState" -> tab.restore((Bundle) arguments[0]);
            case "getAccessibilityNodeProvider" -> rows;
            case "onTouchEvent" -> rows.touch((MotionEvent) arguments[0]);
            case "onKeyDown" -> rows.field.press((Integer) arguments[0]);
            case "onCreateInputConnection" -> rows.connect((EditorInfo) arguments[0]);
            case "getHitTestResult" -> new WebView.HitTestResult();
            case "createPrintDocumentAdapter" -> new Unprintable();
            case "createWebMessageChannel" -> throw new DeviceLimit("it needs a WebView's message channel");
            default -> Reflect.defaultOf(method.getReturnType());
        };
    }

    private void loadUrl(String url, Map<String, String> headers) {
        if (url == null) return;
        if (url.startsWith("javascript:")) tab.evaluate(Fetcher.unescape(url.substring("javascript:".length())), null);
        else tab.load(new Request(url, "GET", headers == null ? Map.of() : headers, null, true, null));
    }

    private void loadText(String base, String text, String type) {
        byte[] bytes = (text == null ? "" : text).getBytes(StandardCharsets.UTF_8);
        String plainType = type == null || type.isEmpty() ? "text/html" : type.split(";")[0];
        String url = base == null || Uri.parse(base).getScheme() == null ? Tab.BLANK : base;
        tab.load(new Request(url, "GET", Map.of(), null, true, Response.of(plainType + ";charset=utf-8", bytes)));
    }

    /** Printing fails as it does for a page that cannot be laid out. */
    private static final class Unprintable extends PrintDocumentAdapter {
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
}
