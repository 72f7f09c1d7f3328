package etlbench.job.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectListTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            o.id             | SELECT c.id, o.id FROM o, c                                | id id      | 1
            o.id             | SELECT DISTINCT f(a, b), O.ID AS n, c.id FROM o, c         | f n id     | 1
            shop.o."Id"      | SELECT /* a, b */ x, o."Id" n FROM shop.o                  | x n        | 1
            id               | WITH w AS (SELECT 1, 2 FROM t) SELECT x, o.id AS n FROM o  | x n        | 1
            n                | SELECT x, o.id + 1 AS n FROM o                             | x n        | 1
            o.id             | SELECT c.*, o.id FROM o, c                                 | id x y id  | 3
            o.id             | SELECT x, o.* FROM o                                       | x id       | 1
            o.id             | SELECT * FROM o                                            | x id       | 1
            o.id             | SELECT x, id FROM o                                        | x id       | 1
            o.id             | SELECT c.* FROM o, c                                       | id         | -1
            o.id             | SELECT c.id FROM o, c                                      | id         | -1
            id               | SELECT o.id, c.id FROM o, c                                | id id      | -1
            """)
    void aKeyIsTheFieldThatItsColumnBecame(String key, String query, String labels, int position) {
        List<Field> fields = Stream.of(labels.split(" "))
                .map(label -> new Field(label, Field.UNKNOWN))
                .toList();

        assertThat(new QueryText(query, QueryText.POSTGRESQL)
                        .selected()
                        .position(key, fields)
                        .orElse(-1))
                .isEqualTo(position);
    }
}
