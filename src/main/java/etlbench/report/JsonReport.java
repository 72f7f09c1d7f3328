package etlbench.report;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import etlbench.failure.Failure;
import etlbench.results.Results;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON file, which keeps every trial. */
final class JsonReport {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .annotationIntrospector(new NullsAsDeclared())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    /** Only a field that is declared nullable may be missing, or a list, which is then empty. */
    private static final class NullsAsDeclared extends JacksonAnnotationIntrospector {
        @Override
        public JsonSetter.Value findSetterInfo(Annotated member) {
            if (member instanceof AnnotatedParameter parameter
                    && parameter.getMember() instanceof Constructor<?> constructor
                    && !constructor.getAnnotatedParameterTypes()[parameter.getIndex()].isAnnotationPresent(
                            Nullable.class)) {
                return JsonSetter.Value.construct(
                        member.getRawType() == List.class ? Nulls.AS_EMPTY : Nulls.FAIL, Nulls.FAIL);
            }
            return super.findSetterInfo(member);
        }
    }

    private JsonReport() {}

    static String render(Results results) {
        try {
            return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(results) + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Results read(Path file) {
        try {
            JsonNode tree = MAPPER.readTree(file.toFile());
            int version = tree.path("format_version").asInt();
            if (version != Results.FORMAT_VERSION) {
                throw Failure.refused(file
                        + (version > Results.FORMAT_VERSION
                                ? " has format version " + version + ", which takes a newer bench."
                                : " holds no results of bench: it has no format_version."));
            }
            return MAPPER.treeToValue(tree, Results.class);
        } catch (JsonProcessingException e) {
            throw Failure.refused(
                    file + " is not a whole JSON file of results: "
                            + e.getOriginalMessage().lines().findFirst().orElse("") + ".",
                    e);
        } catch (IOException e) {
            throw Failure.refused("Cannot read " + file + ": " + e.getMessage(), e);
        }
    }
}
