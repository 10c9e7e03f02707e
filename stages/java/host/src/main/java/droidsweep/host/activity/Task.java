package droidsweep.host.activity;

import android.content.Intent;
import java.util.ArrayList;
import java.util.List;

/** One back stack. It holds no activity that is finishing. */
final class Task {
    final int id;
    final String affinity;
    /** From the bottom up. */
    final List<ActivityRecord> records = new ArrayList<>();
    /** The intent that made it. */
    Intent base;

    Task(int id, String affinity, Intent base) {
        this.id = id;
        this.affinity = affinity;
        this.base = base;
    }

    ActivityRecord root() {
        return records.get(0);
    }

    ActivityRecord top() {
        return records.get(records.size() - 1);
    }

    /** The topmost instance of the class, or null. */
    ActivityRecord find(String className) {
        for (int i = records.size() - 1; i >= 0; i--) {
            if (records.get(i).className().equals(className)) return records.get(i);
        }
        return null;
    }

    List<ActivityRecord> above(ActivityRecord record) {
        return List.copyOf(records.subList(records.indexOf(record) + 1, records.size()));
    }
}
