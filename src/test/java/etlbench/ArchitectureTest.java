package etlbench;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Holds the code to the table in docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("etlbench");
    private static final Set<String> FOR_ANYONE = Set.of("failure", "progress", "files");

    @Test
    void packagesUseOnlyWhatTheDocsAllow() throws IOException {
        Map<String, List<String>> arrows = documentedArrows();
        assertThat(CLASSES.stream().map(ArchitectureTest::part).collect(toSet()))
                .isEqualTo(arrows.keySet());
        for (JavaClass user : CLASSES) {
            Set<String> allowed = new HashSet<>(FOR_ANYONE);
            reach(part(user), arrows, allowed);
            Set<String> used = user.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                    .filter(target -> target.getPackageName().startsWith("etlbench."))
                    .map(ArchitectureTest::part)
                    .collect(toSet());
            assertThat(part(user).equals("cli") ? arrows.keySet() : allowed)
                    .as(user.getName())
                    .containsAll(used);
        }
    }

    @Test
    void theEngineNeedsNoLibraryButTheDriver() {
        ArchRuleDefinition.classes()
                .that()
                .resideInAnyPackage(
                        "etlbench.postgres..",
                        "etlbench.sink",
                        "etlbench.copy..",
                        "etlbench.verify..",
                        "etlbench.schema..",
                        "etlbench.method.builtin..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "etlbench..", "java..", "javax.net..", "jdk.net..", "org.postgresql..", "org.jspecify..")
                .check(CLASSES);
    }

    private static Map<String, List<String>> documentedArrows() throws IOException {
        Map<String, List<String>> arrows = new HashMap<>();
        Pattern name = Pattern.compile("`([a-z0-9.]+)`");
        for (String line : Files.readAllLines(Path.of("docs/architecture.md"))) {
            String[] cells = line.split("\\|", -1);
            if (line.startsWith("| `") && cells.length == 5) {
                List<String> uses = name.matcher(cells[3])
                        .results()
                        .map(match -> match.group(1))
                        .toList();
                name.matcher(cells[1]).results().forEach(match -> arrows.put(match.group(1), uses));
            }
        }
        return arrows;
    }

    private static void reach(String part, Map<String, List<String>> arrows, Set<String> reached) {
        reached.add(part);
        arrows.get(part).forEach(next -> reach(next, arrows, reached));
    }

    private static String part(JavaClass type) {
        return type.getPackageName().substring("etlbench.".length());
    }
}
