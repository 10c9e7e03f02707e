import droidsweep.host.art.Art;
import droidsweep.host.loading.AppCode;
import java.nio.file.Path;
import java.util.List;

/** Runs programs.Probes once for each SEED:TARGET_SDK, each time in a new life. Usage: JAR APK SEED:TARGET_SDK... */
public final class RunWithArt {
  public static void main(String[] args) throws Exception {
    AppCode code = new AppCode(Path.of(args[0]), List.of(Path.of(args[1])), Art.HOOKS);
    for (int i = 2; i < args.length; i++) {
      String[] life = args[i].split(":");
      Art.install(35, Integer.parseInt(life[1]));
      Art.reset(Long.parseLong(life[0]));
      Class<?> probes = code.newLoader().loadClass("programs.Probes");
      probes.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
      System.out.println();
    }
  }
}
