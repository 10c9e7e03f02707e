package droidsweep.host.activity;

import android.app.ResultInfo;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.res.Configuration;
import android.os.Binder;
import android.os.Bundle;
import android.os.IBinder;
import com.android.internal.content.ReferrerIntent;
import droidsweep.host.runtime.Reflect;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/** One entry of a back stack. It outlives the activity's object, and the process too. */
final class ActivityRecord {
    /** ABSENT: the process has no object for it. */
    enum State {
        ABSENT,
        RESUMED,
        PAUSING,
        PAUSED,
        STOPPED,
        DESTROYING
    }

    /** Where a result goes. */
    record Caller(ActivityRecord record, String who, int requestCode) {}

    final IBinder token = newToken();
    final Intent intent;
    /** Null for another app's screen. */
    final ActivityInfo info;
    /** Null for the app's own activity. */
    final ForeignScreen foreign;

    final List<ResultInfo> results = new ArrayList<>();
    final List<ReferrerIntent> newIntents = new ArrayList<>();
    State state = State.ABSENT;
    Task task;
    Caller caller;
    boolean finishing;
    boolean translucent;
    int orientation = ActivityInfo.SCREEN_ORIENTATION_UNSPECIFIED;
    Bundle savedState;
    Configuration configuration;

    ActivityRecord(Intent intent, ActivityInfo info) {
        this.intent = intent;
        this.info = info;
        this.foreign = null;
        translucent = Themes.isTranslucent(info);
        orientation = info.screenOrientation;
    }

    ActivityRecord(Intent intent, ForeignScreen foreign) {
        this.intent = intent;
        this.info = null;
        this.foreign = foreign;
        translucent = foreign.translucent;
        foreign.record = this;
    }

    /** Not a Binder: ActivityThread takes that for the token of an embedded activity, and would not recreate it. */
    private static IBinder newToken() {
        Binder local = new Binder();
        return (IBinder) Proxy.newProxyInstance(
                IBinder.class.getClassLoader(),
                new Class<?>[] {IBinder.class},
                (self, method, arguments) -> method.getName().equals("equals")
                        ? self == arguments[0]
                        : Reflect.invoke(method, local, arguments));
    }

    /** The class that runs, which for an alias is its target. */
    static String classOf(ActivityInfo info) {
        return info.targetActivity != null ? info.targetActivity : info.name;
    }

    String className() {
        return info == null ? foreign.activity : classOf(info);
    }

    ComponentName component() {
        return new ComponentName(info == null ? "android" : info.packageName, className());
    }

    boolean keepsNoHistory() {
        return info != null
                && ((info.flags & ActivityInfo.FLAG_NO_HISTORY) != 0
                        || (intent.getFlags() & Intent.FLAG_ACTIVITY_NO_HISTORY) != 0);
    }

    /** Null if there are none, as the client expects. */
    static <T> List<T> take(List<T> pending) {
        List<T> taken = pending.isEmpty() ? null : new ArrayList<>(pending);
        pending.clear();
        return taken;
    }
}
