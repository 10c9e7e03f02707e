package droidsweep.host.system.apps;

import android.os.Looper;
import droidsweep.host.activity.Activities;
import droidsweep.host.loading.DeviceLimit;
import droidsweep.host.process.Death;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * With no Play services a Google map never becomes ready, so all that its screen sets up then stays null. A null
 * pointer on such a screen is taken for a limit of this device.
 */
final class MissingMaps {
  private static final String SERVICES = "com.google.android.gms";
  private static final int MAX_CAUSES = 20;

  private static final Set<String> screens = ConcurrentHashMap.newKeySet();

  private MissingMaps() {}

  static void install() {
    Binders.packageManager().on("getPackageInfo", call -> {
      if (SERVICES.equals(call.arg(0)) && isAskedByMap() && front() != null) screens.add(front());
      return call.proceed();
    });
    Death.explanation = MissingMaps::explained;
    Events.PROCESS_END.add(screens::clear);
  }

  private static boolean isAskedByMap() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().startsWith(SERVICES + ".maps.")));
  }

  /** Null off the main thread, whose work may belong to any screen. */
  private static String front() {
    return Looper.getMainLooper().isCurrentThread() ? Activities.frontName() : null;
  }

  private static Throwable explained(Throwable thrown) {
    if (screens.isEmpty() || front() == null || !screens.contains(front())) return thrown;
    Stream<Throwable> chain = Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
    if (chain.noneMatch(NullPointerException.class::isInstance)) return thrown;
    Throwable limit = new DeviceLimit("its screen waits for a map from Google Play services").initCause(thrown);
    limit.setStackTrace(new StackTraceElement[0]);
    return limit;
  }
}
