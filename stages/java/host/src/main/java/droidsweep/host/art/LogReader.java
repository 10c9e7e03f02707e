package droidsweep.host.art;

import droidsweep.host.loading.DeviceLimit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The program logcat, or a shell that is told to run it, as crash reporters and log libraries do. It prints nothing. It
 * ends at once if it is to dump or clear the log, and else when it is destroyed.
 */
final class LogReader extends Process {
    private static final List<String> ENDING = List.of("-d", "-c", "-t", "-g");

    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private boolean isIdleShell;

    LogReader(List<String> command) {
        isIdleShell = !isLogcat(command);
        if (command.stream().anyMatch(ENDING::contains)) destroy();
    }

    static boolean plays(List<String> command) {
        return isLogcat(command) || command.size() == 1 && command.get(0).matches("(/system/bin/)?sh");
    }

    private static boolean isLogcat(List<String> command) {
        return command.get(0).matches("(/system/bin/)?logcat");
    }

    @Override
    public OutputStream getOutputStream() {
        return new OutputStream() {
            @Override
            public void write(int character) throws IOException {
                if (character != '\n') line.write(character);
                else if (isIdleShell)
                    run(List.of(line.toString(StandardCharsets.UTF_8).strip().split("\\s+")));
            }

            @Override
            public void close() {
                if (isIdleShell) destroy();
            }
        };
    }

    private void run(List<String> command) throws IOException {
        isIdleShell = false;
        if (!isLogcat(command) || command.stream().anyMatch(ENDING::contains)) destroy();
        if (!isLogcat(command)) {
            throw new IOException("Broken pipe", new DeviceLimit("it runs the program " + command.get(0)));
        }
    }

    @Override
    public InputStream getInputStream() {
        return new InputStream() {
            @Override
            public int read() {
                ended.join();
                return -1;
            }
        };
    }

    @Override
    public InputStream getErrorStream() {
        return getInputStream();
    }

    @Override
    public int waitFor() {
        ended.join();
        return 0;
    }

    @Override
    public int exitValue() {
        if (!ended.isDone()) throw new IllegalThreadStateException("process hasn't exited");
        return 0;
    }

    @Override
    public void destroy() {
        ended.complete(null);
    }
}
