import droidsweep.host.art.Art;
import droidsweep.host.loading.AppCode;
import java.nio.file.Path;
import java.util.List;

/** Runs programs.Probes once for each SEED:TARGET_SDK, each time in a new process. Usage: JAR APK SEED:TARGET_SDK... */
public final class RunWithArt {
  public static void main(String[] args) throws Exception {
    AppCode code = new AppCode(Path.of(args[0]), List.of(Path.of(args[1])), Art.HOOKS);
    for (int i = 2; i < args.length; i++) {
      String[] setting = args[i].split(":");
      Art.install(35, Integer.parseInt(setting[1]));
      Art.reset(Long.parseLong(setting[0]));
      Class<?> probes = code.newLoader().loadClass("programs.Probes");
      probes.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
      System.out.println();
    }
  }
}
