package droidsweep.host.web.engine;

import android.content.res.Configuration;
import droidsweep.host.web.Page.Dialog;
import droidsweep.host.web.Page.Owner;
import droidsweep.host.web.Request;
import droidsweep.host.web.Response;
import droidsweep.host.window.Display;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.htmlunit.BrowserVersion;
import org.htmlunit.HttpMethod;
import org.htmlunit.Page;
import org.htmlunit.ScriptException;
import org.htmlunit.SilentCssErrorHandler;
import org.htmlunit.StorageHolder;
import org.htmlunit.WebClient;
import org.htmlunit.WebRequest;
import org.htmlunit.WebResponse;
import org.htmlunit.WebResponseData;
import org.htmlunit.WebWindow;
import org.htmlunit.WebWindowAdapter;
import org.htmlunit.WebWindowEvent;
import org.htmlunit.html.HtmlPage;
import org.htmlunit.javascript.SilentJavaScriptErrorListener;
import org.htmlunit.javascript.background.BackgroundJavaScriptFactory;
import org.htmlunit.javascript.background.JavaScriptExecutor;
import org.htmlunit.util.NameValuePair;
import org.htmlunit.util.UrlUtils;

/** HtmlUnit's browser for one page. It starts no thread, opens no file or socket, and leaves navigation to the owner. */
final class Client extends WebClient {
    private static final long serialVersionUID = 1;
    private static final String BRIDGE = "droidsweep:bridge";
    private static final String START = resource("start.js");
    /** The JDK forgets the level of a logger that nobody holds. */
    private static final Logger LOG = Logger.getLogger("org.htmlunit");

    static {
        LOG.setLevel(Level.OFF);
        BackgroundJavaScriptFactory.setFactory(new BackgroundJavaScriptFactory() {
            @Override
            public JavaScriptExecutor createJavaScriptExecutor(WebClient client) {
                return new NoThread();
            }
        });
    }

    private final transient Owner owner;
    private final transient Set<HtmlPage> started = Collections.newSetFromMap(new WeakHashMap<>());

    Client(Owner owner) {
        super(version(owner), owner.runsScripts(), null, -1);
        this.owner = owner;
        getOptions().setThrowExceptionOnScriptError(false);
        getOptions().setThrowExceptionOnFailingStatusCode(false);
        getOptions().setPrintContentOnFailingStatusCode(false);
        getOptions().setWebSocketEnabled(false);
        getOptions().setPopupBlockerEnabled(true);
        getOptions().setFetchPolyfillEnabled(true);
        getOptions().setFileProtocolForXMLHttpRequestsAllowed(true);
        Configuration phone = Display.configuration();
        getOptions().setScreenWidth(phone.screenWidthDp);
        getOptions().setScreenHeight(phone.screenHeightDp);
        getCurrentWindow().setInnerWidth(phone.screenWidthDp);
        getCurrentWindow().setInnerHeight(phone.screenHeightDp);
        setCssErrorHandler(new SilentCssErrorHandler());
        setRefreshHandler((page, url, seconds) -> {
            if (!UrlUtils.sameFile(url, page.getUrl()))
                owner.navigateAfter(seconds, convert(new WebRequest(url), true));
        });
        setAlertHandler((page, message) -> owner.ask(Dialog.ALERT, message, null));
        setConfirmHandler((page, message) -> owner.ask(Dialog.CONFIRM, message, null) != null);
        setPromptHandler((page, message, text) ->
                message.equals(BRIDGE) ? owner.bridge().call(text) : owner.ask(Dialog.PROMPT, message, text));
        setJavaScriptErrorListener(new SilentJavaScriptErrorListener() {
            @Override
            public void scriptException(HtmlPage page, ScriptException error) {
                owner.log("Uncaught " + error.getMessage(), true);
            }
        });
        // Nothing else is called after a document exists and before its first script runs.
        setScriptPreProcessor((page, source, name, line, element) -> {
            start(page);
            return source;
        });
        // A page may have its only scripts in attributes, such as onload.
        addWebWindowListener(new WebWindowAdapter() {
            @Override
            public void webWindowContentChanged(WebWindowEvent event) {
                if (event.getNewPage() instanceof HtmlPage page && owner.runsScripts()) start(page);
            }
        });
    }

    private void start(HtmlPage page) {
        if (page != null && started.add(page)) {
            page.executeJavaScript(
                    "(" + START + ")('" + BRIDGE + "', " + owner.bridge().names() + ")");
        }
    }

    static WebResponse convert(Response response, WebRequest request) {
        List<NameValuePair> headers = response.headers().entrySet().stream()
                .map(header -> new NameValuePair(header.getKey(), header.getValue()))
                .toList();
        request.setDefaultResponseContentCharset(StandardCharsets.UTF_8);
        return new WebResponse(new WebResponseData(response.body(), response.status(), "", headers), request, 0);
    }

    /** The JDK writes a file's URL with one slash. */
    static String spelled(URL url) {
        return url.toExternalForm().replaceFirst("^file:/+", "file:///");
    }

    @Override
    public WebResponse loadWebResponse(WebRequest request) throws IOException {
        if (request.getUrl().getProtocol().matches("about|data|blob")) return super.loadWebResponse(request);
        return convert(owner.fetch(convert(request, false)), request);
    }

    @Override
    public void download(
            WebWindow from, String target, WebRequest request, boolean checkHash, String file, String description) {
        URL url = request.getUrl();
        boolean isJump = checkHash
                && request.getHttpMethod() == HttpMethod.GET
                && url.getRef() != null
                && UrlUtils.sameFile(url, from.getEnclosedPage().getUrl());
        boolean staysInFrame =
                from != from.getTopWindow() && (target == null || !target.matches("_top|_parent|_blank"));
        if (isJump || staysInFrame) super.download(from, target, request, checkHash, file, description);
        else owner.navigate(convert(request, true));
    }

    @Override
    public <P extends Page> P getPage(WebWindow window, WebRequest request) throws IOException {
        // The constructor loads about:blank, before there is an owner.
        if (window != window.getTopWindow() || request.getUrl().getProtocol().matches("about|javascript")) {
            return super.getPage(window, request);
        }
        owner.navigate(convert(request, true));
        return null;
    }

    @Override
    public StorageHolder getStorageHolder() {
        return new StorageHolder() {
            private static final long serialVersionUID = 1;

            @Override
            public Map<String, String> getStore(Type type, Page page) {
                URL url = page.getUrl();
                return owner.storage(url.getProtocol() + "://" + url.getHost(), type == Type.LOCAL_STORAGE);
            }
        };
    }

    private static Request convert(WebRequest request, boolean isForMainFrame) {
        Map<String, String> headers = new TreeMap<>(request.getAdditionalHeaders());
        String body = request.getRequestBody();
        if (body == null && request.getHttpMethod() == HttpMethod.POST) {
            headers.put("Content-Type", Request.FORM);
            body = request.getRequestParameters().stream()
                    .map(field -> encode(field.getName()) + "=" + encode(field.getValue()))
                    .collect(Collectors.joining("&"));
        }
        byte[] bytes = body == null ? null : body.getBytes(StandardCharsets.UTF_8);
        return new Request(
                spelled(request.getUrl()), request.getHttpMethod().name(), headers, bytes, isForMainFrame, null);
    }

    private static String encode(String text) {
        return text == null ? "" : URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    private static BrowserVersion version(Owner owner) {
        String language = Display.configuration().getLocales().get(0).toLanguageTag();
        return new BrowserVersion.BrowserVersionBuilder(BrowserVersion.CHROME)
                .setUserAgent(owner.userAgent())
                .setBrowserLanguage(language)
                .setAcceptLanguageHeader(language)
                .setPlatform("Linux aarch64")
                .setSystemTimezone(TimeZone.getDefault())
                .build();
    }

    private static String resource(String name) {
        try (InputStream in = Client.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /** The page runs its own jobs, in virtual time. */
    private static final class NoThread implements JavaScriptExecutor {
        @Override
        public void addWindow(WebWindow window) {}

        @Override
        public void shutdown() {}

        @Override
        public void run() {}
    }
}
