package droidsweep.host.system.common;

import droidsweep.host.process.Disk;
import droidsweep.host.runtime.Events;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** State that the system keeps on the phone's disk, so that a reset wipes it and a snapshot saves it. */
public final class PersistentState<T extends Serializable> {
    private final String name;
    private final Supplier<T> initial;
    private T value;

    public PersistentState(String name, Supplier<T> initial) {
        this.name = name;
        this.initial = initial;
        Events.WIPE.add(() -> value = null);
    }

    /** The state, for reading only. */
    @SuppressWarnings("unchecked") // the file holds only what this object wrote
    public synchronized T get() {
        if (value != null) return value;
        if (!file().exists()) return value = initial.get();
        try (ObjectInputStream in = new ObjectInputStream(new FileInputStream(file()))) {
            return value = (T) in.readObject();
        } catch (IOException | ClassNotFoundException unreadable) {
            throw new IllegalStateException(unreadable);
        }
    }

    public synchronized void change(Consumer<T> change) {
        change.accept(get());
        file().getParentFile().mkdirs();
        try (ObjectOutputStream out = new ObjectOutputStream(new FileOutputStream(file()))) {
            out.writeObject(value);
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }

    public synchronized void clear() {
        value = null;
        file().delete();
    }

    private File file() {
        return new File(Disk.locate("/data/system/" + name));
    }
}
