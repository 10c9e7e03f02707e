package droidsweep.host.web;

import android.os.Bundle;
import android.os.Handler;
import android.os.HandlerThread;
import android.webkit.ValueCallback;
import android.webkit.WebViewClient;
import droidsweep.host.runtime.Events;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Loads the pages of one WebView. They run on the renderer, a thread that takes turns like the app's own, and the main
 * thread sees only copies of their rows.
 */
final class Tab implements Page.Owner {
    static final String BLANK = "about:blank";

    interface Work {
        void on(Page page) throws IOException;
    }

    private static final int LOAD_MS = 50;
    /** Timers run, and rows are read, no more often than this. It bounds what an endless animation costs. */
    private static final int TICK_MS = 50;

    private static Handler sharedRenderer;

    final Bridge bridge = new Bridge();
    final History history = new History();

    private final Clients clients;
    private final Fetcher fetcher;
    private final Consumer<List<Page.Row>> display;
    private final Map<String, Map<String, String>> sessionStorage = new HashMap<>();
    private final Runnable tick = this::tick;
    private Page page;
    private volatile String url;
    private volatile String title = "";
    private volatile int depth;
    private volatile boolean left;
    /** The newest load. An earlier one that has not begun is dropped. */
    private volatile Request wanted;

    Tab(Clients clients, Consumer<List<Page.Row>> display) {
        this.clients = clients;
        this.display = display;
        fetcher = new Fetcher(clients);
    }

    static void install() {
        Events.PROCESS_END.add(() -> sharedRenderer = null);
    }

    /** It has the name of the thread on which a phone calls the bridge. */
    private static synchronized Handler renderer() {
        if (sharedRenderer == null) {
            HandlerThread thread = new HandlerThread("JavaBridge");
            thread.start();
            sharedRenderer = new Handler(thread.getLooper());
        }
        return sharedRenderer;
    }

    String url() {
        return url;
    }

    String title() {
        return title;
    }

    void load(Request request) {
        load(request, true, 0);
    }

    boolean canGo(int steps) {
        return steps == -1 && depth > 0 || history.has(steps);
    }

    void go(int steps) {
        if (steps == -1 && depth > 0) act(Page::goBack);
        else if (history.has(steps)) load(history.move(steps), false, 0);
    }

    /** Null if the bundle holds no history. */
    History restore(Bundle state) {
        if (state == null || !history.restore(state)) return null;
        go(0);
        return history.clone();
    }

    void evaluate(String script, ValueCallback<String> callback) {
        if (url == null && runsScripts()) load(Request.get(BLANK), false, 0);
        renderer()
                .postDelayed(
                        () -> {
                            String[] value = {"null"};
                            if (runsScripts()) run(shown -> value[0] = shown.evaluate(script));
                            if (callback != null) clients.post(() -> callback.onReceiveValue(value[0]));
                        },
                        wanted == null ? 0 : LOAD_MS);
    }

    void act(Work work) {
        renderer().post(() -> run(work));
    }

    /** The timers of a view that has left its window rest, since most such views are never destroyed. */
    void setLeft(boolean left) {
        this.left = left;
        if (left) clients.stopWaiting();
        else if (url != null) act(shown -> {});
    }

    void destroy() {
        clients.destroy();
        wanted = null;
        if (url != null) renderer().post(this::closePage);
    }

    private void load(Request request, boolean isNew, int redirects) {
        wanted = request;
        url = request.url();
        renderer()
                .postDelayed(
                        () -> {
                            if (wanted == request) open(request, isNew, redirects);
                        },
                        LOAD_MS);
    }

    private void open(Request request, boolean isNew, int redirects) {
        wanted = null;
        try {
            Response response = fetcher.fetch(request);
            if (response.location() != null) {
                if (redirects == Fetcher.MAX_REDIRECTS) throw new IOException();
                follow(Fetcher.redirect(request, response), redirects + 1);
                return;
            }
            if (!response.type().matches("(?is)(text|image)/.*|.*(xml|json|html).*")) {
                clients.download(request, response);
                return;
            }
            commit(request, isNew);
            if (response.status() >= 400) clients.refused(request, response);
            page = EngineLoader.newPage(this);
            run(shown -> shown.open(request.url(), response));
            publish();
        } catch (IOException failed) {
            Fetcher.Failure failure = failed instanceof Fetcher.Failure named
                    ? named
                    : new Fetcher.Failure(WebViewClient.ERROR_REDIRECT_LOOP, "TOO_MANY_REDIRECTS");
            commit(request, isNew);
            title = "Webpage not available";
            List<Page.Row> rows = List.of(text(1, title), text(2, failure.getMessage()));
            clients.post(() -> display.accept(rows));
            clients.failed(request, failure);
        }
        clients.finished(request.url(), title);
    }

    private void commit(Request request, boolean isNew) {
        closePage();
        clients.post(() -> {
            if (isNew) history.add(request);
            display.accept(List.of());
        });
        clients.started(request.url());
    }

    private void follow(Request request, int redirects) {
        clients.post(() -> {
            if (!clients.takesOver(request)) load(request, true, redirects);
        });
    }

    private void closePage() {
        if (page != null) guard(Page::close);
        page = null;
        depth = 0;
    }

    private void run(Work work) {
        if (page == null) return;
        guard(work);
        renderer().removeCallbacks(tick);
        renderer().post(tick);
    }

    private void tick() {
        if (page == null || left) return;
        guard(shown -> {
            long next = shown.runJobs();
            if (next >= 0) renderer().postDelayed(tick, Math.max(next, TICK_MS));
        });
        publish();
    }

    private void publish() {
        guard(shown -> {
            if (depth + shown.depth() > 0 && wanted == null) url = shown.url();
            depth = shown.depth();
            title = shown.title().isEmpty() ? url : shown.title();
            List<Page.Row> rows = shown.rows();
            clients.post(() -> display.accept(rows));
        });
    }

    /** A fault of the engine is no crash of the app. */
    private void guard(Work work) {
        Thread.currentThread().setContextClassLoader(page.getClass().getClassLoader());
        try {
            work.on(page);
        } catch (IOException | RuntimeException | StackOverflowError | LinkageError fault) {
            log("The page's engine failed: " + fault, true);
        }
    }

    private static Page.Row text(int id, String text) {
        return new Page.Row(id, Page.Kind.TEXT, "", text, "", 0, false, true);
    }

    @Override
    public boolean runsScripts() {
        return clients.settings.getJavaScriptEnabled();
    }

    @Override
    public String userAgent() {
        String agent = clients.settings.getUserAgentString();
        return agent == null || agent.isEmpty() ? WebViews.USER_AGENT : agent;
    }

    @Override
    public Response fetch(Request first) throws IOException {
        Request request = first;
        for (int redirects = 0; ; redirects++) {
            try {
                Response response = fetcher.fetch(request);
                if (response.location() == null || redirects == Fetcher.MAX_REDIRECTS) return response;
                request = Fetcher.redirect(request, response);
            } catch (Fetcher.Failure failure) {
                clients.failed(request, failure);
                throw failure;
            }
        }
    }

    @Override
    public void navigate(Request request) {
        follow(request, 0);
    }

    @Override
    public void navigateAfter(int seconds, Request request) {
        Page asking = page;
        renderer()
                .postDelayed(
                        () -> {
                            if (page == asking) navigate(request);
                        },
                        seconds * 1000L);
    }

    @Override
    public String ask(Page.Dialog dialog, String message, String suggestion) {
        return clients.ask(dialog, page.url(), message, suggestion);
    }

    @Override
    public Bridge bridge() {
        return bridge;
    }

    @Override
    public Map<String, String> storage(String origin, boolean lasting) {
        return lasting
                ? new LocalStorage(origin)
                : sessionStorage.computeIfAbsent(origin, unused -> new LinkedHashMap<>());
    }

    @Override
    public void log(String message, boolean isError) {
        clients.log(message, isError);
    }
}
