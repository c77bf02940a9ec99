package dev.asobi.compatibility;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The lines of the file {@code accepted-breaks} for one release. That file describes their format. */
final class AcceptedBreaks {

    /** The script leaves these tests out, so no comparison reports them. */
    private static final String SAMPLE_TEST = "test \\w+#\\w+";

    private AcceptedBreaks() {}

    /** Returns the breaks that no line accepts, and the lines that have no upgrade step or accept nothing. */
    static List<String> problems(List<String> breaks, String release, String file, String changelog) {
        List<String> problems = new ArrayList<>(breaks);
        for (String line :
                file.lines().filter((each) -> each.startsWith(release)).toList()) {
            List<String> columns =
                    Stream.of(line.split("\\|", 3)).map(String::strip).toList();
            if (columns.size() < 3 || !hasUpgradeStep(changelog, columns.get(2))) {
                problems.add("No upgrade step in CHANGELOG.md starts with the last column of: " + line);
            } else if (!columns.get(1).matches(SAMPLE_TEST) && !problems.removeIf(columns.get(1)::equals)) {
                problems.add("There is no such break: " + line);
            }
        }
        return problems;
    }

    private static boolean hasUpgradeStep(String changelog, String start) {
        return !start.isEmpty() && changelog.lines().anyMatch((row) -> row.startsWith("| " + start));
    }
}
