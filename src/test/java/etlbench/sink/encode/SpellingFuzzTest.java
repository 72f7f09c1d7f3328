package etlbench.sink.encode;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever the text, a parser of ours gives a value or a Misfit. */
class SpellingFuzzTest {
    private static final List<String> TYPES = List.of(
            "smallint",
            "bigint",
            "real",
            "double precision",
            "numeric(9,2)",
            "numeric",
            "date",
            "time",
            "timestamp",
            "timestamptz",
            "uuid",
            "bytea",
            "boolean");
    private static final String[] PIECES =
            "0|1|12|31|2024|99999999999|0000|-|+|.|,|/|:| |T|Z|e|E|BC|pm|Jan|sept|inf|infinity|nan|\\|\\x|{|}|'|Europe/Paris|\u00A0|٣|2024-01-31|10:00:00"
                    .split("\\|");

    @Test
    void anyTextIsAValueOrAMisfit() {
        Random random = new Random(Long.getLong("seed", 3));
        int accepted = 0;
        for (int round = 0; round < Integer.getInteger("rounds", 20_000); round++) {
            String text = random.ints(1 + random.nextInt(7), 0, PIECES.length)
                    .mapToObj(piece -> PIECES[piece])
                    .collect(joining());
            Spelling spelling = new Spelling(
                    List.of(Spelling.Decimal.values()).get(random.nextInt(4)),
                    List.of(Spelling.DateOrder.values()).get(random.nextInt(4)),
                    "Europe/Paris");
            new Inference(spelling.learntFrom(List.of(List.of(text))), true)
                    .text(0, text.toCharArray(), 0, text.length());
            for (String type : TYPES) {
                try {
                    Encoder.of(type, spelling)
                            .value(text, round % 2 == 0 ? new BinaryWire(new Bytes()) : TextWire.into(new Bytes()));
                    accepted++;
                } catch (Misfit misfit) {
                    assertThat(misfit.getMessage()).isNotBlank();
                } catch (RuntimeException e) {
                    throw new AssertionError(type + " from '" + text + "'", e);
                }
            }
        }
        assertThat(accepted).isGreaterThan(20_000);
    }
}
