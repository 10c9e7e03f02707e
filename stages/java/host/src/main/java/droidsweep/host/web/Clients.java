package droidsweep.host.web;

import android.content.ActivityNotFoundException;
import android.content.Intent;
import android.os.Handler;
import android.os.Looper;
import android.util.Log;
import android.webkit.ConsoleMessage;
import android.webkit.DownloadListener;
import android.webkit.JsDialogHelper;
import android.webkit.JsPromptResult;
import android.webkit.WebChromeClient;
import android.webkit.WebResourceError;
import android.webkit.WebResourceResponse;
import android.webkit.WebSettings;
import android.webkit.WebView;
import android.webkit.WebViewClient;
import droidsweep.host.runtime.ProcessExit;
import java.util.concurrent.CompletableFuture;
import org.robolectric.fakes.RoboWebSettings;

/** Tells the app's listeners of one WebView what happens, each on the thread that Android documents. */
final class Clients {
    final WebSettings settings = new RoboWebSettings();
    volatile WebViewClient view;
    volatile WebChromeClient chrome;
    volatile DownloadListener downloads;

    private final WebView webView;
    private final Handler main = new Handler(Looper.getMainLooper());
    private volatile boolean destroyed;
    private volatile CompletableFuture<String> awaited = new CompletableFuture<>();

    Clients(WebView webView) {
        this.webView = webView;
        settings.setUserAgentString(WebViews.USER_AGENT);
    }

    WebViewClient orDefault() {
        WebViewClient set = view;
        return set == null ? new WebViewClient() : set;
    }

    void post(Runnable work) {
        main.post(() -> {
            if (!destroyed) work.run();
        });
    }

    void destroy() {
        destroyed = true;
        stopWaiting();
    }

    /** Frees the renderer from a dialog that nobody can answer any more. */
    void stopWaiting() {
        awaited.complete(null);
    }

    void started(String url) {
        post(() -> orDefault().onPageStarted(webView, url, null));
    }

    void failed(Request request, Fetcher.Failure failure) {
        post(() -> orDefault().onReceivedError(webView, request, new WebResourceError() {
            @Override
            public int getErrorCode() {
                return failure.code;
            }

            @Override
            public CharSequence getDescription() {
                return failure.getMessage();
            }
        }));
    }

    void refused(Request request, Response response) {
        var answer =
                new WebResourceResponse(response.type(), null, response.status(), "Error", response.headers(), null);
        post(() -> orDefault().onReceivedHttpError(webView, request, answer));
    }

    void download(Request request, Response response) {
        String disposition = response.headers().getOrDefault("content-disposition", "");
        post(() -> {
            if (downloads == null) return;
            String agent = settings.getUserAgentString();
            downloads.onDownloadStart(request.url(), agent, disposition, response.type(), response.body().length);
        });
    }

    void finished(String url, String title) {
        post(() -> orDefault().doUpdateVisitedHistory(webView, url, false));
        post(() -> orDefault().onPageCommitVisible(webView, url));
        post(() -> {
            if (chrome != null) chrome.onReceivedTitle(webView, title);
            if (chrome != null) chrome.onProgressChanged(webView, 100);
        });
        post(() -> orDefault().onPageFinished(webView, url));
    }

    void log(String message, boolean isError) {
        var level = isError ? ConsoleMessage.MessageLevel.ERROR : ConsoleMessage.MessageLevel.LOG;
        post(() -> {
            if (chrome == null || !chrome.onConsoleMessage(new ConsoleMessage(message, "", 0, level))) {
                Log.i("chromium", message);
            }
        });
    }

    /** On the main thread. With no client, another app opens what it can. */
    boolean takesOver(Request request) {
        if (!request.method().equals("GET")) return false;
        if (view != null) return view.shouldOverrideUrlLoading(webView, request);
        if (request.url().matches("(?s)(file|content|data|about):.*")) return false;
        try {
            webView.getContext()
                    .startActivity(new Intent(Intent.ACTION_VIEW, request.getUrl())
                            .addCategory(Intent.CATEGORY_BROWSABLE)
                            .addFlags(Intent.FLAG_ACTIVITY_NEW_TASK));
            return true;
        } catch (ActivityNotFoundException nobody) {
            return false;
        }
    }

    /** On the renderer's thread. What the app throws here ends it, so the engine must not get to catch that. */
    WebResourceResponse intercept(Request request) {
        try {
            return orDefault().shouldInterceptRequest(webView, request);
        } catch (RuntimeException | Error thrown) {
            ProcessExit.crash(Thread.currentThread(), thrown);
            throw new ProcessExit.Killed();
        }
    }

    /** On the renderer's thread. With no chrome client there are no dialogs. */
    String ask(Page.Dialog dialog, String url, String message, String suggestion) {
        CompletableFuture<String> answer = awaited = new CompletableFuture<>();
        post(() -> {
            JsPromptResult result = new JsPromptResult(done -> {
                String text = ((JsPromptResult) done).getStringResult();
                answer.complete(!done.getResult() ? null : text == null ? "" : text);
            });
            int type =
                    switch (dialog) {
                        case ALERT -> JsDialogHelper.ALERT;
                        case CONFIRM -> JsDialogHelper.CONFIRM;
                        case PROMPT -> JsDialogHelper.PROMPT;
                    };
            JsDialogHelper helper = new JsDialogHelper(result, type, suggestion, message, url);
            if (chrome == null) result.cancel();
            else if (helper.invokeCallback(chrome, webView)) return;
            else if (webView.isAttachedToWindow()) helper.showDialog(webView.getContext());
            else result.cancel();
        });
        return destroyed ? null : answer.join();
    }
}
