package droidsweep.host.system.notices;

import android.view.View;
import android.view.ViewGroup;
import android.widget.TextView;
import android.widget.Toast;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Notices;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.Reflect;
import java.util.ArrayList;
import java.util.List;

/** A toast becomes a notice, and gets no window. */
final class Toasts {
    private Toasts() {}

    static void install(Binders.Service notifications) {
        notifications.on("enqueueToast enqueueTextToast", call -> true);
        Patches.run("android.widget.Toast#show", call -> {
            call.proceed();
            Toast toast = call.self();
            View view = Reflect.get(toast, "mNextView");
            Notices.add("toast: " + (view == null ? Reflect.<CharSequence>get(toast, "mText") : wordsOf(view)));
        });
    }

    private static String wordsOf(View view) {
        if (view instanceof TextView text) return text.getText().toString();
        if (!(view instanceof ViewGroup group)) return "";
        List<String> words = new ArrayList<>();
        for (int i = 0; i < group.getChildCount(); i++) words.add(wordsOf(group.getChildAt(i)));
        return String.join(" ", words).strip();
    }
}
