package droidsweep.host.runtime;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/**
 * Lines to and from droidsweep. They travel over descriptor 0, a socket, so nothing that the app or native code prints
 * can get into them. Every line that is sent gets one back: a reply gets the next command, and a question its answer.
 */
public final class Channel {
    private static final OutputStream out = new FileOutputStream(FileDescriptor.in);
    private static final BufferedReader in =
            new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.UTF_8));

    private Channel() {}

    /** Null once droidsweep is gone. */
    public static synchronized String receive() throws IOException {
        return in.readLine();
    }

    /** Between two commands the main thread is in here, so another thread's question waits for the next command. */
    public static synchronized String exchange(String line) throws IOException {
        send(line);
        return receive();
    }

    public static synchronized void send(String line) throws IOException {
        out.write((line + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
