package droidsweep.host.system.apps;

import android.app.Activity;
import android.content.ClipData;
import android.content.ClipDescription;
import android.content.Intent;
import android.media.RingtoneManager;
import android.net.Uri;
import android.os.Environment;
import android.provider.MediaStore;
import droidsweep.host.activity.ForeignScreen;
import droidsweep.host.system.common.PersistentState;
import droidsweep.host.system.providers.ContactsProvider;
import droidsweep.host.system.providers.Documents;
import droidsweep.host.system.providers.MediaProvider;
import droidsweep.host.system.storage.MimeTypes;
import droidsweep.host.system.storage.SampleFiles;
import droidsweep.host.system.storage.SharedStorage;
import java.io.File;
import java.util.ArrayList;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;

/** The screens on which the user chooses something for the app. Each has a button for each choice, and Cancel. */
final class Pickers {
    private static final int GRANT = Intent.FLAG_GRANT_READ_URI_PERMISSION
            | Intent.FLAG_GRANT_WRITE_URI_PERMISSION
            | Intent.FLAG_GRANT_PERSISTABLE_URI_PERMISSION;
    private static final int MAX_CREATED = 3;

    /** Files that the app had the user create, which the user may then open again: an export, and its import. */
    private static final PersistentState<ArrayList<File>> created =
            new PersistentState<>("created-documents", ArrayList::new);

    private Pickers() {}

    static void contacts(ForeignScreen screen, Intent intent) {
        if (!picks(intent)) return;
        screen.page("Choose a contact");
        for (ContactsProvider.Person person : ContactsProvider.PEOPLE) {
            choice(screen, person.name(), () -> result(ContactsProvider.pick(person, intent.getType())));
        }
        cancel(screen);
    }

    static void gallery(ForeignScreen screen, Intent intent) {
        if (!picks(intent)) return;
        String type = Objects.toString(intent.getType(), "image");
        screen.page("Choose from the gallery");
        if (type.contains("audio")) {
            choice(screen, "song.mp3", () -> result(MediaProvider.SONG));
        } else if (!type.startsWith("video") && !type.endsWith("video")) {
            File picture = new File(SharedStorage.root(), SampleFiles.PICTURE);
            choice(screen, picture.getName(), () -> result(MediaProvider.PICTURE));
            awkwardChoices(screen, intent, picture, MediaProvider::uriOf);
        }
        cancel(screen);
    }

    static void ringtones(ForeignScreen screen, Intent intent) {
        String picked = RingtoneManager.EXTRA_RINGTONE_PICKED_URI;
        choice(screen.page("Choose a sound"), "tone", () -> new Intent().putExtra(picked, MediaProvider.TONE));
        if (intent.getBooleanExtra(RingtoneManager.EXTRA_RINGTONE_SHOW_SILENT, true)) {
            choice(screen, "None", () -> new Intent().putExtra(picked, (Uri) null));
        }
        cancel(screen);
    }

    static void files(ForeignScreen screen, Intent intent) {
        File documents = new File(SharedStorage.root(), Environment.DIRECTORY_DOCUMENTS);
        switch (Objects.toString(intent.getAction(), "")) {
            case Intent.ACTION_OPEN_DOCUMENT_TREE ->
                choice(screen.page("Choose a folder"), "Use this folder", () -> result(Documents.treeOf(documents)));
            case Intent.ACTION_CREATE_DOCUMENT ->
                choice(screen.page("Save to Documents"), "Save", () -> {
                    String name = Objects.toString(intent.getStringExtra(Intent.EXTRA_TITLE), "untitled");
                    File file = Documents.create(documents, name, intent.getType());
                    created.change(all -> all.add(0, file));
                    return result(Documents.uriOf(file));
                });
            case Intent.ACTION_OPEN_DOCUMENT, Intent.ACTION_GET_CONTENT, Intent.ACTION_PICK ->
                offerFiles(screen, intent);
            default -> {
                return;
            }
        }
        cancel(screen);
    }

    static void choice(ForeignScreen screen, String label, Supplier<Intent> result) {
        screen.button("android:id/text1", label, () -> screen.finish(Activity.RESULT_OK, result.get()));
    }

    static void cancel(ForeignScreen screen) {
        screen.button("android:id/button2", "Cancel", screen::back);
    }

    private static void offerFiles(ForeignScreen screen, Intent intent) {
        String[] types = intent.getStringArrayExtra(Intent.EXTRA_MIME_TYPES);
        String type = types != null && types.length > 0 ? types[0] : intent.getType();
        screen.page("Choose a file");
        File sample = SampleFiles.ofType(type);
        // Old apps ask the result for a path, which on a phone only the gallery's URIs have.
        boolean fromGallery = Intent.ACTION_GET_CONTENT.equals(intent.getAction())
                && SharedStorage.pathOf(sample).equals(SampleFiles.PICTURE);
        choice(screen, sample.getName(), () -> result(fromGallery ? MediaProvider.PICTURE : Documents.uriOf(sample)));
        created.get().stream()
                .filter(File::exists)
                .filter(file -> type == null || ClipDescription.compareMimeTypes(MimeTypes.of(file.getName()), type))
                .limit(MAX_CREATED)
                .forEach(file -> choice(screen, file.getName(), () -> result(Documents.uriOf(file))));
        awkwardChoices(screen, intent, sample, fromGallery ? MediaProvider::uriOf : Documents::uriOf);
    }

    /** An empty file and, if the app allows several, two at once, which come as clip data and with no data URI. */
    private static void awkwardChoices(ForeignScreen screen, Intent intent, File sample, Function<File, Uri> uriOf) {
        choice(screen, SampleFiles.emptyName(sample), () -> result(uriOf.apply(SampleFiles.emptyLike(sample))));
        if (!intent.getBooleanExtra(Intent.EXTRA_ALLOW_MULTIPLE, false)
                && !intent.hasExtra(MediaStore.EXTRA_PICK_IMAGES_MAX)) return;
        choice(screen, "Select two", () -> {
            ClipData both = ClipData.newRawUri(null, uriOf.apply(sample));
            both.addItem(new ClipData.Item(uriOf.apply(SampleFiles.copyOf(sample))));
            Intent result = result(null);
            result.setClipData(both);
            return result;
        });
    }

    private static boolean picks(Intent intent) {
        return Objects.toString(intent.getAction(), "").matches(".*\\.(PICK|PICK_IMAGES|GET_CONTENT)");
    }

    private static Intent result(Uri uri) {
        return new Intent().setData(uri).addFlags(GRANT);
    }
}
