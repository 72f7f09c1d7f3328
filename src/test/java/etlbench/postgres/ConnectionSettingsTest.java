package etlbench.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.failure.Failure;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionSettingsTest {
    private static ConnectionSettings settings(Map<String, String> environment, Map<String, String> file) {
        return new ConnectionSettings(List.of(
                new ConnectionSettings.Layer("the environment", environment),
                new ConnectionSettings.Layer(".env", file)));
    }

    private static Endpoint source(String url) {
        return settings(Map.of(), Map.of()).require(Side.SOURCE, url).endpoint();
    }

    @Test
    void aLibpqStringMayHaveEitherForm() {
        Endpoint expected = new Endpoint("db", 6000, "my shop", "ann", "it's \\", Map.of("sslmode", "require"));
        for (String text : List.of(
                " host=db port = 6000 dbname='my shop' user=ann password='it\\'s \\\\' sslmode=require ",
                expected.url())) {
            assertThat(ConnectionSettings.asLibpq(Side.TARGET, text, "conn_str"))
                    .isEqualTo(expected);
        }
        assertThatThrownBy(() -> ConnectionSettings.asLibpq(Side.TARGET, "host=db password='open secret", "conn_str"))
                .hasMessageStartingWith("conn_str is not a connection string")
                .hasMessageNotContaining("secret");
    }

    @Test
    void theFlagBeatsTheEnvironmentWhichBeatsTheFile() {
        ConnectionSettings settings = settings(
                Map.of("SOURCEDB", "postgres://u@env/d"),
                Map.of("SOURCEDB", "postgres://u@file/d", "TARGETDB", "postgres://u@file/d"));
        assertThat(settings.require(Side.SOURCE, "postgres://u@flag/d")
                        .endpoint()
                        .host())
                .isEqualTo("flag");
        assertThat(settings.require(Side.SOURCE, null).origin()).isEqualTo("SOURCEDB in the environment");
        assertThat(settings.require(Side.TARGET, null).endpoint()).hasToString("u@file:5432/d");
    }

    @Test
    void singleVariablesFillInFromTheFile() {
        ConnectionSettings.Found found = settings(
                        Map.of("ORIGIN_PASS", "secret", "ORIGIN_DB", "new"),
                        Map.of("ORIGIN_ADDRESS", "db", "ORIGIN_PORT", "6000", "ORIGIN_DB", "old", "ORIGIN_USER", "me"))
                .require(Side.SOURCE, null);
        assertThat(found.endpoint()).isEqualTo(new Endpoint("db", 6000, "new", "me", "secret", Map.of()));
        assertThat(found.origin()).isEqualTo("the environment and .env");
    }

    @Test
    void aPasswordThatWasSetForOneHostIsNotSentToAnother() {
        ConnectionSettings settings =
                settings(Map.of(), Map.of("ORIGIN_ADDRESS", "production", "ORIGIN_PASS", "secret"));
        assertThat(settings.require(Side.SOURCE, "postgres://u@elsewhere/d")
                        .endpoint()
                        .password())
                .isEmpty();
        assertThat(settings.require(Side.SOURCE, "postgres://u@production/d")
                        .endpoint()
                        .password())
                .isEqualTo("secret");
    }

    @Test
    void libpqVariablesSupplyWhatAUrlLeavesOut() {
        Endpoint endpoint = settings(Map.of("PGPASSWORD", "secret", "PGSSLMODE", "require"), Map.of())
                .require(Side.SOURCE, "postgres://u@h")
                .endpoint();
        assertThat(endpoint).isEqualTo(new Endpoint("h", 5432, "u", "u", "secret", Map.of("sslmode", "require")));
    }

    @Test
    void everyKindOfUrlIsRead() {
        assertThat(source("jdbc:postgresql://h:1/d?user=u&password=a+b&ssl=true"))
                .isEqualTo(new Endpoint("h", 1, "d", "u", "a b", Map.of("sslmode", "verify-full")));
        assertThat(source("postgresql://u:a+b@c#d@[::1]:2/my%20db"))
                .isEqualTo(new Endpoint("::1", 2, "my db", "u", "a+b@c#d", Map.of()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://u:hunter2@h/d",
                "postgres://u:hunter2/x@h/d",
                "postgres://u:hunter2%@h/d",
                "postgres://u:hunter2@h:99999/d",
                "postgres://u:hunter2@a,b/d",
                "postgres://u:hunter2@h/d?sslmode=maybe",
                "postgres://u:hunter2@h/d?colour=red",
                "postgres://u:12/hunter2@h/d"
            })
    void aBadUrlIsRefusedWithoutRepeatingItsPassword(String url) {
        assertThatThrownBy(() -> source(url))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("--source")
                .hasMessageNotContaining("hunter2");
    }

    @Property(seed = "1")
    void anEndpointSurvivesItsOwnUrl(@ForAll String user, @ForAll String password, @ForAll String database) {
        Endpoint endpoint =
                new Endpoint("h", 7, "d" + database, "u" + user, "p" + password, Map.of("application_name", password));
        assertThat(source(endpoint.url())).isEqualTo(endpoint);
    }

    @Property(seed = "2", tries = 3000)
    void anyUrlIsReadOrRefused(
            @ForAll @Chars({':', '/', '@', '?', '&', '=', '%', '[', ']', 'a', '1', ' '}) String rest) {
        try {
            assertThat(source("postgres://" + rest).port()).isBetween(1, 65535);
        } catch (Failure refusal) {
            assertThat(refusal.category()).isEqualTo(Failure.Category.REFUSED);
        }
    }

    @ParameterizedTest
    @CsvSource({"localhost,true", "127.0.0.1,true", "::1,true", "db.example,false", "127.0.0.1.example,false"})
    void loopbackIsKnownByItsSpelling(String host, boolean loopback) {
        assertThat(new Endpoint(host, 1, "d", "u", "", Map.of()).isLoopback()).isEqualTo(loopback);
    }
}
