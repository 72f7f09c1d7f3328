package etlbench.settings;

import etlbench.failure.Failure;
import etlbench.files.TextFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads YAML with every value as it was typed, so that a column may be called {@code no} or {@code 007}. */
public final class YamlSettings {
    private static final int MOST_ALIASES = 10;

    private YamlSettings() {}

    public static Setting read(Path file) {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(MOST_ALIASES);
        try {
            ParserImpl parser = new ParserImpl(new StreamReader(TextFiles.read(file)), options);
            Node root = new Composer(parser, new Resolver(), options).getSingleNode();
            if (root == null) {
                throw Failure.refused(file + " is empty.");
            }
            return setting(file.toString(), "", root, 0);
        } catch (MarkedYAMLException e) {
            // The library's own message quotes the line, which may hold a password.
            throw Failure.refused(
                    file + " line " + (e.getProblemMark().getLine() + 1) + ": syntax error: " + e.getProblem() + ".");
        } catch (YAMLException e) {
            throw Failure.refused(file + " is not YAML: " + e.getMessage() + ".");
        }
    }

    private static Setting setting(String file, String path, Node node, int depth) {
        String text =
                node instanceof ScalarNode scalar ? (node.getTag().equals(Tag.NULL) ? "" : scalar.getValue()) : null;
        Map<String, Setting> members = new LinkedHashMap<>();
        Setting setting = new Setting(file, node.getStartMark().getLine() + 1, path, text, members);
        if (depth > Setting.DEEPEST) {
            throw setting.mistake("is more than " + Setting.DEEPEST + " levels deep");
        }
        if (node instanceof SequenceNode list) {
            for (Node item : list.getValue()) {
                String number = Integer.toString(members.size() + 1);
                members.put(number, setting(file, path + "[" + number + "]", item, depth + 1));
            }
        } else if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                if (!(entry.getKeyNode() instanceof ScalarNode name)) {
                    throw setting.mistake("has a name that is not plain text");
                }
                Setting member = setting(file, Setting.below(path, name.getValue()), entry.getValueNode(), depth + 1);
                if (members.put(name.getValue(), member) != null) {
                    throw member.mistake("is set twice");
                }
            }
        }
        return setting;
    }
}
