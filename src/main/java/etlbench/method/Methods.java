package etlbench.method;

import etlbench.failure.Failure;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every method there is: the providers that {@link ServiceLoader} finds, and the plugins in some folders. */
public final class Methods {
    private final Map<String, Method> byName = new TreeMap<>();

    /** Each of {@code folders} holds plugins, or is one. */
    public Methods(List<Path> folders) {
        addProviders(Methods.class.getClassLoader(), List.of());
        Set<Path> seen = new HashSet<>();
        for (Path given : folders) {
            Path folder = given.toAbsolutePath().normalize();
            if (!Files.isDirectory(folder)) {
                throw Failure.refused("There is no folder of methods at " + folder + ".");
            }
            for (Path entry : Files.exists(folder.resolve(Manifest.FILE_NAME)) ? List.of(folder) : entries(folder)) {
                if (seen.add(entry)) {
                    addPlugin(entry);
                }
            }
        }
    }

    /** In the order of their names. */
    public List<Method> all() {
        return List.copyOf(byName.values());
    }

    public Method named(String name) {
        Method method = byName.get(name.strip());
        if (method == null) {
            throw Failure.refused(
                    "There is no method " + name + ". The methods are: " + String.join(", ", byName.keySet()) + ".");
        }
        return method;
    }

    private void addPlugin(Path entry) {
        if (Files.exists(entry.resolve(Manifest.FILE_NAME))) {
            add(new PluginMethod(new PluginFolder(entry), Manifest.read(entry)));
            return;
        }
        if (Files.exists(entry.resolve(DockerMethod.FILE_NAME))) {
            add(new DockerMethod(new PluginFolder(entry)));
            return;
        }
        if (Files.exists(entry.resolve("method.yml"))) {
            throw Failure.refused("Rename " + entry.resolve("method.yml") + " to " + Manifest.FILE_NAME + ".");
        }
        List<Path> jars = (Files.isDirectory(entry) ? entries(entry) : List.of(entry))
                .stream().filter(file -> file.toString().endsWith(".jar")).toList();
        if (!jars.isEmpty()) {
            try {
                List<URL> urls = new ArrayList<>();
                for (Path jar : jars) {
                    urls.add(jar.toUri().toURL());
                }
                addProviders(new URLClassLoader(urls.toArray(URL[]::new), Methods.class.getClassLoader()), jars);
            } catch (MalformedURLException | ServiceConfigurationError | LinkageError e) {
                throw Failure.refused("Cannot load the methods in " + entry + ": " + e.getMessage(), e);
            }
        }
    }

    private void addProviders(ClassLoader loader, List<Path> jars) {
        for (JavaMethod provider : ServiceLoader.load(JavaMethod.class, loader)) {
            if (provider.getClass().getClassLoader() == loader) {
                add(new JvmMethod(provider, jars));
            }
        }
    }

    private void add(Method method) {
        if (byName.putIfAbsent(method.name(), method) != null) {
            throw Failure.refused("Two methods are called " + method.name() + ". Rename the plugin.");
        }
    }

    private static List<Path> entries(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException e) {
            throw Failure.refused("Cannot read the folder " + folder + ".", e);
        }
    }
}
