package etlbench.schema;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IcuLocalesTest {
    @ParameterizedTest
    @CsvSource({
        "de_DE@collation=phonebook, de-DE-u-co-phonebk",
        "@colStrength=secondary;colNumeric=yes, und-u-kn-ks-level2",
        "en-US-u-kn-true, en-US-u-kn",
        "en_US, en-US"
    })
    void aLocaleBecomesTheTagThatTheServerStores(String written, String tag) {
        assertThat(IcuLocales.canonical("PROVIDER icu, LOCALE '" + written + "', not deterministic"))
                .isEqualTo("PROVIDER icu, LOCALE '" + tag + "', not deterministic");
    }
}
