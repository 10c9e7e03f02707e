package droidsweep.host;

import droidsweep.host.activity.Activities;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.loading.Coverage;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.process.CrashReports;
import droidsweep.host.runtime.Logcat;
import droidsweep.host.runtime.Notices;
import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.tree.ForeignView;
import droidsweep.host.tree.Json;
import droidsweep.host.tree.Node;
import droidsweep.host.tree.ViewDump;
import droidsweep.host.window.Window;
import droidsweep.host.window.Windows;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes the fields of an observation. A tree is sent once, and named by its number after that. */
final class Observer {
    /** Numbers start again at 0 when the trees sent add up to this many characters. */
    private static final int MEMORY = 16 << 20;

    private final Map<String, Integer> sent = new HashMap<>();
    private int remembered;
    private List<Node> shown = List.of();

    /** The widgets of the last observation, which the positions in actions refer to. */
    List<Node> shown() {
        return shown;
    }

    /** Dumps the screen, which runs some of the app's code. */
    void look() {
        shown = List.of();
        if (ProcessExit.isPending()) return;
        ForeignScreen foreign = Activities.foreign();
        Window front = Windows.front();
        if (foreign != null) shown = ForeignView.dump(foreign);
        else if (front != null) shown = ViewDump.of(front);
    }

    void writeScreen(StringBuilder out) {
        if (shown.isEmpty()) return;
        String widgets = Json.widgets(shown);
        Integer number = sent.get(widgets);
        if (number == null) {
            if (remembered > MEMORY) {
                sent.clear();
                remembered = 0;
            }
            number = sent.size();
            sent.put(widgets, number);
            remembered += widgets.length();
            out.append(",\"widgets\":").append(widgets);
        }
        Json.string(out.append(",\"tree\":").append(number).append(",\"activity\":"), Activities.frontName());
    }

    void writeExit(StringBuilder out, ProcessExit.Cause cause) {
        shown = List.of();
        if (cause.kind().equals("exit")) return;
        if (Logcat.ENABLED && cause.thrown() != null) cause.thrown().printStackTrace(Logcat.HOST);
        out.append(",\"failure\":[\"").append(cause.kind()).append("\",");
        Json.string(out, CrashReports.of(cause, InstalledApp.name())).append(']');
    }

    private static void writeLog(StringBuilder out) {
        List<Logcat.Entry> entries = Logcat.drain();
        if (entries.isEmpty()) return;
        out.append(",\"log\":[");
        for (Logcat.Entry entry : entries) {
            String text = entry.message();
            if (entry.thrown() != null) text += "\n" + CrashReports.stackOf(entry.thrown());
            Json.string(out.append("[\"").append(entry.level()).append("\","), entry.tag());
            Json.string(out.append(','), text.substring(0, Math.min(text.length(), Logcat.MAX_MESSAGE)));
            out.append("],");
        }
        out.setCharAt(out.length() - 1, ']');
    }

    void writeCoverageAndNotices(StringBuilder out) {
        writeLog(out);
        int[] methods = Coverage.drain();
        if (methods.length > 0) out.append(",\"methods\":").append(Arrays.toString(methods));
        List<String> notices = Notices.drain();
        for (int i = 0; i < notices.size(); i++)
            Json.string(out.append(i == 0 ? ",\"notices\":[" : ","), notices.get(i));
        if (!notices.isEmpty()) out.append(']');
    }
}
