package etlbench.copy;

import static java.util.stream.Collectors.toSet;

import etlbench.schema.Dependencies;
import etlbench.schema.Identities.Identity;
import etlbench.schema.ObjectGraph.Node;
import etlbench.schema.Replacement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the functions outside the selection whose bodies call one that goes. The server itself would let it be dropped. */
record FunctionCallers(Survey survey, Replacement replacement) {
    /** @param removed what goes from the target for good */
    List<String> problems(List<Node> removed, Predicate<Node> selected) {
        Set<Identity> gone = removed.stream()
                .map(Node::identity)
                .filter(FunctionCallers::isRoutine)
                .collect(toSet());
        if (gone.isEmpty()) {
            return List.of();
        }
        // A call gives only a name, so any other function of that name may be the one that is meant.
        Set<String> remaining = Stream.concat(
                        survey.targetObjects().get().all().stream().filter(object -> !gone.contains(object)),
                        replacement.made().stream()
                                .flatMap(made -> replacement.source().find(made).stream())
                                .map(Node::identity)
                                .filter(made ->
                                        gone.stream().noneMatch(old -> old.key().equals(made.key()))))
                .filter(FunctionCallers::isRoutine)
                .map(FunctionCallers::bareName)
                .collect(toSet());
        Dependencies dependencies = new Dependencies(survey.target(), true);
        List<String> problems = new ArrayList<>();
        for (Identity caller : dependencies.objects()) {
            if (replacement.target().find(caller.address()).filter(selected).isEmpty()) {
                dependencies.needs(caller).stream()
                        .filter(need -> need.kind() == Dependencies.Kind.CALL)
                        .map(Dependencies.Need::needed)
                        .filter(callee -> gone.contains(callee) && !remaining.contains(bareName(callee)))
                        .forEach(callee -> problems.add("The source does not have " + callee + ", but on the target "
                                + caller + " calls it, and is outside the selection. Move it out of the selection, or"
                                + " change its caller."));
            }
        }
        return problems.stream().sorted().toList();
    }

    private static boolean isRoutine(Identity object) {
        return List.of("function", "procedure", "aggregate").contains(object.type());
    }

    /** Without its schema and its arguments. */
    private static String bareName(Identity routine) {
        String name = routine.name().substring(0, routine.name().indexOf('('));
        return name.substring(name.lastIndexOf('.') + 1);
    }
}
