package droidsweep.host;

import droidsweep.host.actions.LifecycleActions;
import droidsweep.host.actions.WidgetActions;
import droidsweep.host.activity.ActivityService;
import droidsweep.host.art.Art;
import droidsweep.host.art.ProcessSeeds;
import droidsweep.host.art.Serialization;
import droidsweep.host.loading.AppCode;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.packages.PackageService;
import droidsweep.host.process.AppProcess;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Planner;
import droidsweep.host.runtime.ResetOptions;
import droidsweep.host.system.SystemServer;
import droidsweep.host.threads.MainLoop;
import droidsweep.host.threads.Scheduler;
import droidsweep.host.threads.ThreadHooks;
import droidsweep.host.window.Acceleration;
import droidsweep.host.window.Display;
import droidsweep.host.window.WindowService;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The embedded device. Arguments: the jar of the app's translated classes, then its APKs, the base first. With "--plan
 * FILE" it only writes down what it would patch, for the prelinker.
 */
public final class Main {
    private static final Map<String, String> SYSTEM_PROPERTIES = Map.of(
            "ro.sf.lcd_density",
            String.valueOf(Display.DENSITY),
            "debug.choreographer.vsync",
            "false",
            // Some apps and libraries change their behaviour when they see Robolectric's name.
            "ro.build.fingerprint",
            "android/embedded/embedded:user/release-keys",
            "ro.product.device",
            "embedded",
            "ro.product.name",
            "embedded",
            "ro.product.model",
            "Embedded",
            "ro.hardware",
            "embedded",
            "ro.build.type",
            "user",
            "ro.debuggable",
            "0");

    private static AppCode code;

    private Main() {}

    public static void main(String[] arguments) {
        // The JVM's first thread has a small stack, and layouts recurse deeply.
        new Thread(
                        null,
                        () -> {
                            int status = 0;
                            try {
                                install();
                                if (arguments[0].equals("--plan"))
                                    Planner.plan().write(Path.of(arguments[1]));
                                else
                                    run(
                                            Path.of(arguments[0]),
                                            Arrays.stream(arguments)
                                                    .skip(1)
                                                    .map(Path::of)
                                                    .toList());
                            } catch (Throwable failure) {
                                failure.printStackTrace();
                                status = 1;
                            }
                            Runtime.getRuntime().halt(status); // The app's threads would keep the JVM alive.
                        },
                        "main",
                        8 << 20)
                .start();
    }

    private static void install() {
        Framework.install();
        Serialization.install();
        MainLoop.install();
        PackageService.install();
        AppProcess.install(Main::loaderOfNewProcess);
        ActivityService.install();
        WindowService.install(new ActivityService());
        WidgetActions.install();
        LifecycleActions.install();
        SystemServer.install();
    }

    private static ClassLoader loaderOfNewProcess() {
        Art.reset(ProcessSeeds.nextSeed(ResetOptions.current.seed()));
        if (Scheduler.hadSurvivors()) code.dropWarmLoader();
        return ResetOptions.current.cold() ? code.newLoader() : code.warmLoader();
    }

    private static void run(Path classes, List<Path> apks) throws Exception {
        Server server = new Server();
        code = new AppCode(
                classes,
                apks,
                Stream.of(Art.HOOKS, SystemServer.HOOKS, List.<Class<?>>of(Acceleration.class))
                        .flatMap(List::stream)
                        .toList());
        Framework.boot(SYSTEM_PROPERTIES);
        InstalledApp.load(apks);
        Art.install(Framework.API, InstalledApp.targetSdk());
        ThreadHooks.install();
        server.serve();
    }
}
