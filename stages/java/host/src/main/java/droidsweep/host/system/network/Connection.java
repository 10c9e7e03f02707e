package droidsweep.host.system.network;

import droidsweep.host.runtime.PlatformExceptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.security.cert.Certificate;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The plain bytes of one of the app's connections, above any TLS. HTTP/1 is kept back until the app reads, and then
 * goes through the {@link Gateway}. Anything else passes straight to the server, if there is one.
 */
final class Connection {
    private static final Pattern REQUEST = Pattern.compile("[A-Z-]{3,20} (/|\\?|https?://)");
    private static final int SNIFFED_BYTES = 32;
    private static final int CHUNK_BYTES = 1 << 16;
    private static final AtomicInteger count = new AtomicInteger();
    private static final ThreadLocal<IOException> lastFailure = new ThreadLocal<>();

    private final int id = count.incrementAndGet();
    private final String host;
    private final String origin;
    private final Certificate[] chain;
    private final Socket state;
    private final Socket server;
    private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();

    private boolean isHttp;
    private volatile boolean isRaw;
    private Gateway.Turn turn;
    private Arrivals.Arrival arrival;
    private InputStream given = InputStream.nullInputStream();

    /** `state` has the timeout, and says when the app has closed it. `server` is null where a recording answers. */
    Connection(String host, int port, Certificate[] chain, Socket state, Socket server) {
        this.host = host;
        this.origin = origin(chain.length > 0 ? "https" : "http", host, port);
        this.chain = chain;
        this.state = state;
        this.server = server;
    }

    static String origin(String scheme, String host, int port) {
        return scheme + "://" + (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
    }

    /** After a failed read the JDK's HttpURLConnection connects and sends again by itself. Android's does not. */
    static void refuseRetry() throws IOException {
        IOException failure = lastFailure.get();
        lastFailure.remove();
        if (failure != null
                && StackWalker.getInstance()
                        .walk(frames ->
                                frames.anyMatch(frame -> frame.getMethodName().equals("parseHTTP")
                                        && frame.getClassName().equals("sun.net.www.http.HttpClient")))) {
            throw failure;
        }
    }

    InputStream input() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                try {
                    return length == 0 ? 0 : Connection.this.read(bytes, offset, length);
                } catch (IOException failure) {
                    lastFailure.set(failure);
                    throw failure;
                }
            }

            @Override
            public int available() throws IOException {
                if (arrival != null && !arrival.hasCome()) return 0;
                return given.available()
                        + (isRaw && server != null ? server.getInputStream().available() : 0);
            }
        };
    }

    OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                Connection.this.write(bytes, offset, length);
            }
        };
    }

    /** Sends what the app wrote, although it may never read an answer. */
    void finishWriting() throws IOException {
        if (unsent.size() > 0) proceed();
    }

    private void write(byte[] bytes, int offset, int length) throws IOException {
        if (isRaw) {
            server().getOutputStream().write(bytes, offset, length);
            return;
        }
        unsent.write(bytes, offset, length);
        if (isHttp) return;
        byte[] start = Arrays.copyOf(unsent.toByteArray(), Math.min(unsent.size(), SNIFFED_BYTES));
        Matcher matcher = REQUEST.matcher(new String(start, StandardCharsets.ISO_8859_1));
        isHttp = matcher.lookingAt();
        if (!isHttp && !matcher.hitEnd()) proceed();
    }

    private int read(byte[] bytes, int offset, int length) throws IOException {
        while (true) {
            if (arrival != null) Arrivals.await(arrival, state);
            if (given.available() > 0) return given.read(bytes, offset, length);
            if (isRaw) return readServer(bytes, offset, length);
            switch (turn == null ? "more" : turn.then()) {
                case "more" -> proceed();
                case "close" -> {
                    return -1;
                }
                case "offline" -> throw Sockets.unreachable(host);
                default -> throw PlatformExceptions.mark(new SocketException("Connection reset"));
            }
        }
    }

    /** Gets the next turn that has something for the app. Until then it carries bytes between gateway and server. */
    private void proceed() throws IOException {
        byte[] bytes;
        synchronized (unsent) {
            bytes = unsent.toByteArray();
            unsent.reset();
        }
        if (!isHttp) {
            isRaw = true;
            if (bytes.length > 0) server().getOutputStream().write(bytes);
            return;
        }
        Gateway.Turn next = Gateway.sent(id, origin, bytes, chain);
        try {
            if (next.forward().length > 0) server().getOutputStream().write(next.forward());
            byte[] chunk = new byte[CHUNK_BYTES];
            while (next.then().equals("listen")) {
                next = Gateway.received(id, Arrays.copyOf(chunk, Math.max(0, readServer(chunk, 0, chunk.length))));
            }
        } catch (IOException failure) {
            turn = Gateway.received(id, new byte[0]);
            throw failure;
        }
        turn = next;
        given = new ByteArrayInputStream(next.give());
        arrival = Arrivals.of(next);
        isRaw = next.then().equals("raw");
    }

    private int readServer(byte[] bytes, int offset, int length) throws IOException {
        server().setSoTimeout(state.getSoTimeout());
        return server.getInputStream().read(bytes, offset, length);
    }

    private Socket server() throws IOException {
        if (server == null) throw Sockets.unreachable(host);
        return server;
    }
}
