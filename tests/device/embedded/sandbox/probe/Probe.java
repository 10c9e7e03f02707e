import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Plays an app: tries what each line of input says, and answers "ok" or "failed" with the details. */
public final class Probe {
    public static void main(String[] arguments) throws Exception {
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            try {
                System.out.println(("ok " + attempt(line.split("\t"))).replace('\n', ' '));
            } catch (Throwable refusal) {
                System.out.println(("failed " + refusal).replace('\n', ' '));
            }
        }
    }

    private static Object attempt(String[] words) throws Exception {
        return switch (words[0]) {
            case "read" -> Files.readString(Path.of(words[1]));
            case "list" -> Files.newDirectoryStream(Path.of(words[1]));
            case "write" -> Files.writeString(Path.of(words[1]), "from the app");
            case "delete" -> Files.deleteIfExists(Path.of(words[1])) ? "" : Files.size(Path.of(words[1]));
            case "chmod" -> Files.setPosixFilePermissions(Path.of(words[1]), PosixFilePermissions.fromString("rwxrwxrwx"));
            case "connect" -> echo(words[1], Integer.parseInt(words[2]), Integer.parseInt(words[3]));
            case "datagram" -> datagram(Integer.parseInt(words[1]));
            case "unix" -> SocketChannel.open(UnixDomainSocketAddress.of(words[1]));
            case "run" -> new ProcessBuilder("/bin/true").start().waitFor();
            case "variable" -> System.getenv(words[1]).toString();
            case "allocate" -> ByteBuffer.allocateDirect(Integer.parseInt(words[1]) << 20);
            case "exit" -> exit(Integer.parseInt(words[1]));
            case "hang" -> hang();
            default -> throw new AssertionError(words[0]);
        };
    }

    private static int echo(String host, int port, int size) throws Exception {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(host, port), 10_000);
            socket.getOutputStream().write(new byte[size]);
            socket.shutdownOutput();
            return socket.getInputStream().readAllBytes().length;
        }
    }

    private static int datagram(int port) throws Exception {
        try (DatagramChannel channel = DatagramChannel.open()) {
            return channel.send(ByteBuffer.allocate(1), new InetSocketAddress("127.0.0.1", port));
        }
    }

    private static Object exit(int status) {
        System.exit(status);
        return null;
    }

    private static Object hang() throws InterruptedException {
        System.out.println("ok");
        Thread.sleep(Long.MAX_VALUE);
        return null;
    }
}
