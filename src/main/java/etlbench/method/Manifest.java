package etlbench.method;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import etlbench.failure.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A plugin's {@code method.yaml}. An empty command is one that the file does not give. */
record Manifest(Method.Traits traits, List<String> run, List<String> build, List<String> version) {
    static final String FILE_NAME = "method.yaml";

    private static final List<String> KEYS = List.of(
            "description",
            "run",
            "requires",
            "conditions",
            "build",
            "version",
            "input",
            "tables",
            "checkpoint",
            "easiness");

    static Manifest read(Path folder) {
        Fields fields = Fields.read(folder.resolve(FILE_NAME));
        List<String> run = fields.words("run");
        if (run.isEmpty()) {
            throw fields.broken("run is required, such as run: [sh, run.sh]");
        }
        JsonNode description = fields.root().path("description");
        if (!description.isValueNode()
                || description.isNull()
                || description.asText().isBlank()) {
            throw fields.broken("description is required: one line of text");
        }
        String easiness = fields.choice("easiness", "", "1", "2", "3", "4", "5");
        Method.Traits traits = new Method.Traits(
                folder.getFileName().toString(),
                description.asText().strip(),
                fields.words("requires"),
                fields.words("conditions"),
                fields.inputs(),
                fields.choice("tables", "one", "one", "many").equals("many"),
                fields.choice("checkpoint", "false", "true", "false").equals("true"),
                easiness.isEmpty() ? null : Integer.valueOf(easiness),
                false);
        return new Manifest(traits, run, fields.words("build"), fields.words("version"));
    }

    private record Fields(Path file, JsonNode root) {
        static Fields read(Path file) {
            Fields fields;
            try {
                YAMLMapper mapper = YAMLMapper.builder()
                        .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
                        .build();
                fields = new Fields(file, mapper.readTree(file.toFile()));
            } catch (JsonProcessingException e) {
                String line = e.getLocation() == null
                        ? ""
                        : ", line " + e.getLocation().getLineNr();
                throw Failure.refused(
                        file + line + " is not valid YAML: "
                                + e.getOriginalMessage().lines().findFirst().orElse("") + ".",
                        e);
            } catch (IOException e) {
                throw Failure.refused("Cannot read " + file + ": " + e.getMessage(), e);
            }
            for (Map.Entry<String, JsonNode> field : fields.root().properties()) {
                if (!KEYS.contains(field.getKey())) {
                    throw fields.broken("unknown key " + field.getKey() + "; the keys are " + String.join(", ", KEYS));
                }
            }
            return fields;
        }

        List<String> words(String key) {
            if (!root.hasNonNull(key)) {
                return List.of();
            }
            JsonNode list = root.get(key);
            if (!list.isArray() || !list.valueStream().allMatch(word -> word.isValueNode() && !word.isNull())) {
                throw broken(key + " must be a list of words, such as " + key + ": [first, second]");
            }
            // The tree would turn 3.10 into 3.1, and no into false.
            try (JsonParser parser = new YAMLMapper().createParser(file.toFile())) {
                List<String> words = new ArrayList<>();
                for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                    if (token.isScalarValue()
                            && parser.getParsingContext()
                                    .pathAsPointer()
                                    .toString()
                                    .startsWith("/" + key + "/")) {
                        words.add(parser.getText());
                    }
                }
                return words;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        List<String> inputs() {
            if (!root.path("input").isArray()) {
                return List.of(choice("input", Job.TABLE, Job.TABLE, "csv", "parquet", "hdf5"));
            }
            List<String> kinds = words("input");
            if (kinds.isEmpty() || !Job.FILES.containsAll(kinds)) {
                throw broken("a list for input takes some of " + String.join(", ", Job.FILES));
            }
            return kinds;
        }

        String choice(String key, String absent, String... choices) {
            if (!root.hasNonNull(key)) {
                return absent;
            }
            String value = root.get(key).asText().toLowerCase(Locale.ROOT);
            if (!List.of(choices).contains(value)) {
                throw broken(key + " must be one of " + String.join(", ", choices));
            }
            return value;
        }

        Failure broken(String problem) {
            return Failure.refused(file + ": " + problem + ".");
        }
    }
}
