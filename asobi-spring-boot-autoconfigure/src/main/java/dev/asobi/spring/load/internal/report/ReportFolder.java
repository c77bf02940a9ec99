package dev.asobi.spring.load.internal.report;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.internal.LoadPlan;
import dev.asobi.spring.load.internal.Measurements;
import dev.asobi.spring.load.internal.Recording;
import dev.asobi.spring.load.internal.Shards;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.logging.LogText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The folder that holds a run's three reports, or one folder of them for each shard. */
public record ReportFolder(Path path) {

    private static final int VERSION = 1;

    private static final String JSON = "report.json";

    private static final String HTML = "report.html";

    private static final String JUNIT = "junit.xml";

    private static final JsonMapper MAPPER = new JsonMapper();

    public ReportFolder ofShard(int index, int count) {
        return (count > 1) ? new ReportFolder(this.path.resolve("shard-" + index)) : this;
    }

    /** Proves that the folder can be written. An earlier run's reports go, so that none passes for this run's. */
    public void clear() {
        try {
            Files.createDirectories(this.path);
            for (String name : List.of(JSON, HTML, JUNIT)) {
                Files.delete(Files.writeString(this.path.resolve(name), ""));
            }
        } catch (IOException ex) {
            throw new AsobiSetupException(
                    "The report cannot be written to %s (%s)".formatted(this.path.toAbsolutePath(), LogText.of(ex)),
                    "Set asobi.load.report to a folder that this process can write");
        }
    }

    public LoadResult write(Recording recording) {
        LoadResult result = recording.evaluate();
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("version", VERSION);
        json.put("passed", result.passed());
        json.put("verdict", result.verdict());
        json.put("largestPassed", result.largestPassed());
        json.put("doubts", result.doubts());
        json.put("stages", result.stages());
        json.put("recording", recording);
        try {
            Files.createDirectories(this.path);
            Files.writeString(
                    this.path.resolve(JSON),
                    MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(json));
            Files.writeString(this.path.resolve(HTML), new HtmlReport(recording, result).render());
            Files.writeString(this.path.resolve(JUNIT), new JunitReport().render(recording.plan(), result));
        } catch (IOException ex) {
            throw new UncheckedIOException("Cannot write the report to " + this.path.toAbsolutePath(), ex);
        }
        return result;
    }

    /** Merges the reports in the folders within this one, and writes the result here. */
    public LoadResult merge() {
        Map<String, Recording> recordings = new LinkedHashMap<>();
        try (Stream<Path> folders = Files.list(this.path)) {
            folders.map((folder) -> folder.resolve(JSON))
                    .filter(Files::exists)
                    .sorted()
                    .forEach((file) -> recordings.put(file.toString(), read(file)));
        } catch (IOException ex) {
            throw new AsobiSetupException(
                    "%s cannot be read (%s)".formatted(this.path.toAbsolutePath(), LogText.of(ex)),
                    "Set asobi.load.merge to the folder that holds the shards' folders");
        }
        check(
                !recordings.isEmpty(),
                "No folder in %s holds a %s".formatted(this.path.toAbsolutePath(), JSON),
                "Set asobi.load.merge to the folder that holds the shards' folders");
        clear();
        return write(Shards.merge(recordings));
    }

    private static Recording read(Path file) {
        try {
            JsonNode json = MAPPER.readTree(file);
            if (json.path("version").asInt(0) != VERSION) {
                throw new IllegalArgumentException("it is not of version " + VERSION);
            }
            Recording recording = MAPPER.treeToValue(json.required("recording"), Recording.class);
            // Unpacked here, where damage can still be put down to its file.
            recording.timeline().forEach(Measurements.Packed::unpack);
            recording.evaluate();
            return recording;
        } catch (RuntimeException ex) {
            throw new AsobiSetupException(
                    "%s cannot be read as a shard's report: %s".formatted(file, LogText.of(ex.getMessage())),
                    "Copy it again, and merge with the version of the library that wrote it");
        }
    }

    /** Returns the few lines that end a run. */
    public String summary(LoadResult result) {
        return Summary.of(result) + "Report: "
                + this.path.resolve(HTML).toAbsolutePath().normalize().toUri();
    }

    /** Writes a result as JUnit XML: a breach is a failure, a validity warning is an error, and a stage that did not run is skipped. */
    private static final class JunitReport {

        private final Markup cases = new Markup();

        /** For each case, the element that says what is wrong with it, or {@code passed}. */
        private final List<String> outcomes = new ArrayList<>();

        String render(LoadPlan plan, LoadResult result) {
            String run = "load." + plan.fleet();
            for (int i = 0; i < plan.stages().size(); i++) {
                String group = "%s.stage %d, %s"
                        .formatted(run, i + 1, Summary.bots(plan.stages().get(i).size()));
                if (i >= result.stages().size()) {
                    add(group, "can be trusted", "skipped", "The run ended before this stage.");
                    continue;
                }
                LoadResult.Stage stage = result.stages().get(i);
                for (LoadResult.Check check : stage.checks()) {
                    add(group, check.threshold(), "failure", check.held() ? "" : Summary.of(check));
                }
                add(group, "can be trusted", "error", String.join(" ", stage.doubts()));
            }
            add(run, "ran as planned", "error", String.join(" ", result.doubts()));
            return new Markup()
                    .add("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n")
                    .add("<testsuite name=\"%s\" tests=\"%d\"", run, this.outcomes.size())
                    .add(" failures=\"%d\" errors=\"%d\"", count("failure"), count("error"))
                    .add(" skipped=\"%d\">\n%s</testsuite>\n", count("skipped"), this.cases)
                    .toString();
        }

        /** Adds a case, which has passed if its problem is empty. */
        private void add(String group, String name, String element, String problem) {
            this.outcomes.add(problem.isEmpty() ? "passed" : element);
            this.cases.add("  <testcase classname=\"%s\" name=\"%s\">", group, name);
            this.cases.add(problem.isEmpty() ? "</testcase>\n" : "<%s message=\"%s\"/></testcase>\n", element, problem);
        }

        private int count(String element) {
            return Collections.frequency(this.outcomes, element);
        }
    }
}
