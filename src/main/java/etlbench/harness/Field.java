package etlbench.harness;

import etlbench.failure.Failure;
import etlbench.method.Build;
import etlbench.method.Method;
import etlbench.postgres.Endpoints;
import etlbench.progress.Progress;
import etlbench.results.Status;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides which methods take part, and readies them. */
public final class Field {
    /** A method, and why it does not run, if it does not. */
    record Entry(Method method, @Nullable Status notRun) {}

    private final List<Method> methods;
    private final boolean named;
    private final boolean rebuild;
    private final String input;

    /**
     * @param named whether the user asked for these by name
     * @param input what they are to read: tables, or a kind of file
     */
    public Field(List<Method> methods, boolean named, boolean rebuild, String input) {
        this.methods = methods.stream()
                .filter(method -> named || method.traits().inputs().contains(input))
                .toList();
        this.input = input;
        this.named = named;
        this.rebuild = rebuild;
    }

    String input() {
        return input;
    }

    /** Refuses a named method that cannot run. A version of 0 checks what can be known with no server. */
    public void requireNamed(int sourceVersion) {
        for (Method method : named ? methods : List.<Method>of()) {
            obstacle(method, sourceVersion).ifPresent(obstacle -> {
                throw refusal(method, obstacle);
            });
        }
    }

    private static Failure refusal(Method method, String obstacle) {
        return Failure.refused("The method " + method.name() + " cannot run: " + obstacle + ".");
    }

    List<Entry> ready(Endpoints endpoints, int sourceVersion, Progress progress) {
        return methods.stream()
                .map(method -> new Entry(method, ready(method, endpoints, sourceVersion, progress)))
                .toList();
    }

    private @Nullable Status ready(Method method, Endpoints endpoints, int sourceVersion, Progress progress) {
        if (!named && !method.traits().builtIn() && !endpoints.areLoopback()) {
            return Status.skip(
                    "would be handed the passwords of another machine; allow it with --only " + method.name());
        }
        Optional<String> obstacle = obstacle(method, sourceVersion).or(() -> method.obstacle(endpoints.source()));
        if (obstacle.isPresent() && named) {
            throw refusal(method, obstacle.get());
        }
        if (obstacle.isPresent()) {
            return Status.skip(obstacle.get());
        }
        Optional<Build> build = method.pendingBuild(rebuild);
        if (build.isPresent() && !named && !rebuild) {
            return Status.skip("not built; run bench build-all");
        }
        return build.isEmpty() || build(method, build.get(), progress) ? null : Status.fail("build failed");
    }

    /** Runs a build and tells the user how it went. */
    public static boolean build(Method method, Build build, Progress progress) {
        progress.note("Building " + method.name());
        boolean built = build.run();
        if (!built) {
            progress.note(method.name() + ": the build failed. " + Logs.summary(build.log()));
        }
        return built;
    }

    private Optional<String> obstacle(Method method, int sourceVersion) {
        List<String> inputs = method.traits().inputs();
        return inputs.contains(input)
                ? method.obstacle(sourceVersion)
                : Optional.of("it needs --from " + String.join(" or ", inputs));
    }
}
