package droidsweep.host.art;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IcuSyntaxTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " ; ", textBlock = """
            \\w+ ; größe ; a-b
            \\d ; ٣ ; x
            (?i)é ; É ; e
            [[:alpha:]]+ ; жук ; :
            [[:^digit:]] ; d ; 7
            \\p{Han} ; 漢 ; a
            \\P{Han} ; a ; 漢
            [[a-z]--[aeiou]] ; b ; e
            []a] ; ] ; b
            a(?#note)b ; ab ; anoteb
            \\U0001F600 ; 😀 ; U0001F600
            \\Q}\\E ; } ; Q
            a{2}[}] ; aa} ; a}
            """)
    void matchesWhatIcuMatches(String regex, String matching, String other) {
        Pattern pattern = Pattern.compile(IcuSyntax.toJdk(regex, 0));
        assertTrue(pattern.matcher(matching).matches());
        assertFalse(pattern.matcher(other).matches());
    }

    @Test
    void aLoneClosingBraceIsAnErrorAsOnAndroid() {
        assertThrows(PatternSyntaxException.class, () -> IcuSyntax.toJdk("\\{name}", 0));
    }

    @Test
    void aLiteralPatternAndACommentMayHoldABrace() {
        assertEquals("a}", IcuSyntax.toJdk("a}", Pattern.LITERAL));
        assertEquals("a # }", IcuSyntax.toJdk("a # }", Pattern.COMMENTS));
    }

    @Test
    void anUnknownPropertyIsAnError() {
        assertThrows(PatternSyntaxException.class, () -> Pattern.compile(IcuSyntax.toJdk("\\p{Nonsense}", 0)));
    }
}
