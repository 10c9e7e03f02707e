package droidsweep.host.system.apps;

import android.content.Intent;
import droidsweep.host.activity.ForeignScreen;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One activity of another app, and the intents that it takes. */
final class OtherApp {
    private static final Pattern CATEGORIES =
            Pattern.compile("android.intent.category.(DEFAULT|BROWSABLE|OPENABLE|LAUNCHER|HOME|APP_.*)");

    final String packageName;
    final String label;
    /** Gives the screen its pages. With none, the app merely covers the one under test. */
    BiConsumer<ForeignScreen, Intent> pages = (screen, intent) -> {};

    private boolean hasIcon = true;
    private final List<Predicate<Intent>> filters = new ArrayList<>();

    OtherApp(String packageName, String label) {
        this.packageName = packageName;
        this.label = label;
    }

    String activity() {
        return packageName + "." + label.replace(" ", "") + "Activity";
    }

    /** Actions without a dot are those of android.intent.action. The other two are patterns; a missing part is "". */
    OtherApp takes(String actions, String schemes, String types) {
        Pattern action = Pattern.compile(Stream.of(actions.split(" "))
                .map(name -> name.contains(".") ? name : "android.intent.action." + name)
                .collect(Collectors.joining("|")));
        filters.add(intent -> intent.getAction() != null
                && action.matcher(intent.getAction()).matches()
                && Objects.toString(intent.getScheme(), "").matches(schemes)
                && Objects.toString(intent.getType(), "").matches(types));
        return this;
    }

    OtherApp takes(String actions) {
        return takes(actions, ".*", "(?s).*");
    }

    OtherApp shows(BiConsumer<ForeignScreen, Intent> given) {
        pages = given;
        return this;
    }

    /** For a part of the system, which the launcher does not list. */
    OtherApp withoutIcon() {
        hasIcon = false;
        return this;
    }

    boolean matches(Intent intent) {
        if (intent.getComponent() != null)
            return intent.getComponent().getPackageName().equals(packageName);
        if (intent.getPackage() != null && !intent.getPackage().equals(packageName)) return false;
        Set<String> categories = intent.getCategories() == null ? Set.of() : intent.getCategories();
        if (!categories.stream().allMatch(CATEGORIES.asMatchPredicate())) return false;
        if (Intent.ACTION_MAIN.equals(intent.getAction())) {
            boolean isHome = packageName.equals(OtherApps.LAUNCHER);
            return intent.hasCategory(Intent.CATEGORY_HOME) ? isHome : hasIcon;
        }
        return filters.stream().anyMatch(filter -> filter.test(intent));
    }
}
