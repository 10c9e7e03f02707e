package droidsweep.host.loading;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A jar or an APK, open until the JVM ends. The JDK's jar URLs would check the APK's signature at every read. */
final class Archive extends URLStreamHandler {
    private final ZipFile zip;
    private final String root;

    Archive(Path path) throws IOException {
        zip = new ZipFile(path.toFile());
        root = "file:" + path.toUri().getRawPath() + "!/";
    }

    boolean has(String name) {
        return zip.getEntry(name) != null;
    }

    Stream<String> names() {
        return zip.stream().map(ZipEntry::getName);
    }

    byte[] read(String name) {
        try (InputStream in = zip.getInputStream(zip.getEntry(name))) {
            return in.readAllBytes();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    URL url(String name) {
        try {
            return new URL("jar", "", -1, root + name, this);
        } catch (MalformedURLException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @Override
    protected URLConnection openConnection(URL url) throws IOException {
        ZipEntry entry =
                url.getFile().startsWith(root) ? zip.getEntry(url.getFile().substring(root.length())) : null;
        if (entry == null) throw new FileNotFoundException(url.toString());
        return new URLConnection(url) {
            @Override
            public void connect() {}

            @Override
            public InputStream getInputStream() throws IOException {
                return zip.getInputStream(entry);
            }

            @Override
            public long getContentLengthLong() {
                return entry.getSize();
            }
        };
    }
}
