import droidsweep.host.loading.AppCode;
import droidsweep.host.loading.Coverage;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Runs each class's main method as a new process, warm with -Dwarm=true, then lists the methods entered. Usage: JAR APKS CLASS... */
public final class RunMain {
  public static void main(String[] args) throws Exception {
    List<Path> apks = Arrays.stream(args[1].split(File.pathSeparator)).map(Path::of).toList();
    AppCode code = new AppCode(Path.of(args[0]), apks, List.of());
    for (int i = 2; i < args.length; i++) {
      (Boolean.getBoolean("warm") ? code.warmLoader() : code.newLoader()).loadClass(args[i]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    }
    for (int method : Coverage.drain()) System.err.println("entered " + Coverage.name(method));
  }
}
