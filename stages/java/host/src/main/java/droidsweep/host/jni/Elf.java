package droidsweep.host.jni;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * An Android library for x86-64, edited in place so that glibc's loader takes it: it then needs no other file, and each
 * import is a fixed address. See elf(5).
 */
final class Elf {
    interface Resolver {
        /** 0 leaves the symbol undefined. */
        long addressOf(String name, boolean isWeak);
    }

    private static final int MAGIC = 0x464c457f;
    private static final int EM_X86_64 = 62;
    private static final int SHT_DYNAMIC = 6;
    private static final int SHT_DYNSYM = 11;
    private static final int SECTION_SIZE = 64;
    private static final int SYMBOL_SIZE = 24;
    private static final int ENTRY_SIZE = 16;
    private static final short SHN_ABS = (short) 0xfff1;
    private static final int STB_WEAK = 2;
    private static final byte STV_HIDDEN = 2;
    private static final long DT_NEEDED = 1;
    private static final long DT_SYMBOLIC = 16;
    private static final long DT_INIT_ARRAY = 25;
    private static final long DT_INIT_ARRAYSZ = 27;
    /** DT_NEEDED, the constructors and destructors, and the tables of symbol versions. */
    private static final Set<Long> DROPPED =
            Set.of(DT_NEEDED, DT_INIT_ARRAY, 26L, 0x6ffffff0L, 0x6ffffffcL, 0x6ffffffdL, 0x6ffffffeL, 0x6fffffffL);
    /** DT_ANDROID_RELA and DT_ANDROID_RELR. */
    private static final Set<Long> PACKED = Set.of(0x60000011L, 0x6fffe000L);

    final List<String> needed = new ArrayList<>();
    final List<String> exported = new ArrayList<>();
    /** Where the table of constructors is, from the library's base. Bionic allows entries that glibc would jump to. */
    long constructors;

    int constructorCount;

    private final ByteBuffer file;
    private final int symbols;
    private final int strings;

    /** Throws IllegalArgumentException or IndexOutOfBoundsException for a file that it cannot use. */
    Elf(byte[] bytes) {
        file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        if (file.getInt(0) != MAGIC || file.getShort(18) != EM_X86_64) {
            throw new IllegalArgumentException("it is no library for x86_64");
        }
        symbols = section(SHT_DYNSYM);
        strings = start(sectionAt(file.getInt(symbols + 40)));
        int dynamic = section(SHT_DYNAMIC);
        for (int at = start(dynamic); at < end(dynamic); at += ENTRY_SIZE) {
            long tag = file.getLong(at);
            long value = file.getLong(at + 8);
            if (PACKED.contains(tag)) throw new IllegalArgumentException("its relocations are packed");
            if (tag == DT_NEEDED) needed.add(string((int) value));
            if (tag == DT_INIT_ARRAY) constructors = value;
            if (tag == DT_INIT_ARRAYSZ) constructorCount = (int) (value / Long.BYTES);
            // Its own definitions come first, as on Android, and not those of the JVM's libraries.
            if (DROPPED.contains(tag)) file.putLong(at, DT_SYMBOLIC);
        }
    }

    byte[] link(Resolver resolver) {
        for (int at = start(symbols) + SYMBOL_SIZE; at < end(symbols); at += SYMBOL_SIZE) {
            String name = string(file.getInt(at));
            if (file.getShort(at + 6) != 0) {
                exported.add(name);
                continue;
            }
            int info = file.get(at + 4) & 0xff;
            long address = resolver.addressOf(name, info >> 4 == STB_WEAK);
            if (address == 0) continue;
            file.put(at + 4, (byte) (info & 0xf)).put(at + 5, STV_HIDDEN);
            file.putShort(at + 6, SHN_ABS).putLong(at + 8, address);
        }
        return file.array();
    }

    private int section(int type) {
        for (int i = 0; i < Short.toUnsignedInt(file.getShort(60)); i++) {
            if (file.getInt(sectionAt(i) + 4) == type) return sectionAt(i);
        }
        throw new IllegalArgumentException("its section headers are missing");
    }

    private int sectionAt(int index) {
        return (int) file.getLong(40) + index * SECTION_SIZE;
    }

    private int start(int section) {
        return (int) file.getLong(section + 24);
    }

    private int end(int section) {
        return start(section) + (int) file.getLong(section + 32);
    }

    private String string(int offset) {
        StringBuilder text = new StringBuilder();
        for (int at = strings + offset; file.get(at) != 0; at++) text.append((char) file.get(at));
        return text.toString();
    }
}
