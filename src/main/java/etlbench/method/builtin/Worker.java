package etlbench.method.builtin;

import etlbench.failure.Failure;
import etlbench.method.JavaMethod;
import etlbench.method.Job;

/** The process of one Java method. Its argument is the provider's class, with a second one for a rehearsal, and its job is in the environment. */
public final class Worker {
    private Worker() {}

    public static void main(String[] arguments) throws Exception {
        JavaMethod method = Class.forName(arguments[0])
                .asSubclass(JavaMethod.class)
                .getConstructor()
                .newInstance();
        try {
            if (arguments.length > 1) {
                method.rehearse(Job.fromEnvironment());
            } else {
                method.run(Job.fromEnvironment());
            }
        } catch (Failure e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }
}
