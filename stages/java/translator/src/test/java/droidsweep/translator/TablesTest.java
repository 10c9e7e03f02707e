package droidsweep.translator;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.android.tools.smali.dexlib2.immutable.ImmutableClassDef;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesTest {
    @ParameterizedTest
    @CsvSource({
        "Lorg/apache/notes/Main;, true",
        "La/b;, true",
        "Lorg/apache/notes/Rules;, true",
        "Lorg/apache/notes/R$string;, false",
        "Lorg/apache/notes/BuildConfig;, false",
        "Lorg/apache/notesync/Client;, false",
        "Landroidx/core/View;, false"
    })
    void coverageCountsTheAppsOwnClasses(String type, boolean own) {
        Tables tables = new Tables("org.apache.notes", List.of("androidx.", "org.apache."));
        assertEquals(own, tables.isOwn(new ImmutableClassDef(type, 0, null, null, null, null, null, null)));
    }
}
