package droidsweep.host.loading;

import java.io.IOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** An app's classes and Java resources. All its processes share it, so that each class is linked only once. */
public final class AppCode {
    private final Archive classes;
    private final List<Archive> apks = new ArrayList<>();
    private final Hierarchy hierarchy;
    private final Linker linker;
    /** For cold loaders. The warm one defines a class only once. */
    private final Map<String, Linker.Linked> linked = new ConcurrentHashMap<>();

    private AppLoader warm;

    /** `jar` is the translator's. `hooks` are the classes that bear {@link Reroute} and its kin. */
    public AppCode(Path jar, List<Path> apks, List<Class<?>> hooks) throws IOException {
        classes = new Archive(jar);
        for (Path apk : apks) this.apks.add(new Archive(apk));
        hierarchy = new Hierarchy(classes);
        linker = new Linker(hierarchy, hooks);
        Coverage.use(new String(classes.read("META-INF/droidsweep/methods.txt"), StandardCharsets.UTF_8)
                .lines()
                .toList());
    }

    /** A loader for a new process: the classes load afresh, so none of its static state remains. */
    public AppLoader newLoader() {
        return new AppLoader(this, null).forNewProcess();
    }

    /** A loader for a new process, whose classes stay loaded and compiled, but are as if never initialised. */
    public AppLoader warmLoader() {
        if (warm == null) warm = new AppLoader(this, new LoadedClasses());
        return warm.forNewProcess();
    }

    /** For when something may still use its classes, or holds state of theirs that cannot be put back. */
    public void dropWarmLoader() {
        warm = null;
    }

    /** Null unless the name means a class of the app. */
    Linker.Linked classFile(String name, boolean isWarm) {
        Linker.Linked file = isWarm ? null : linked.get(name);
        if (file != null) return file;
        boolean moved = name.startsWith(Linker.MOVED + "java.");
        String internal = name.substring(moved ? Linker.MOVED.length() : 0).replace('.', '/');
        if (name.indexOf('/') >= 0 || !hierarchy.isApp(internal)) return null;
        file = linker.link(classes.read(internal + ".class"), isWarm);
        if (!isWarm) linked.put(name, file);
        return file;
    }

    List<String> classNames() {
        return hierarchy.classNames().map(name -> name.replace('/', '.')).toList();
    }

    List<URL> resources(String name) {
        return apks.stream()
                .filter(apk -> apk.has(name))
                .map(apk -> apk.url(name))
                .toList();
    }
}
