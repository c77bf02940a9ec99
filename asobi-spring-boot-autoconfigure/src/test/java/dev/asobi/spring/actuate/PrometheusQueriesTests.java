package dev.asobi.spring.actuate;

import static dev.asobi.spring.client.Clients.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.protocol.WorldAck;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds the dashboard and the alerts to the meters that a running application has. */
class PrometheusQueriesTests {

    private static final JsonMapper JSON = new JsonMapper();

    private static final Pattern SERIES = Pattern.compile("asobi_\\w+");

    /** A label in a matcher, in a grouping, in a legend or in a summary. */
    private static final Pattern LABELS =
            Pattern.compile("(\\w+)(?:=|!=|=~)\"|(?:by|without) \\(([^)]+)\\)|\\{\\{(\\w+)}}|\\$labels\\.(\\w+)");

    @RegisterExtension
    final Clients clients = new Clients();

    @Test
    void everyQueryUsesRealSeriesAndTheirLabels() throws IOException {
        JsonNode dashboard = JSON.readTree(Path.of("../docs/grafana/dashboard.json"));
        JsonNode alerts = JSON.valueToTree(new Yaml().load(Files.readString(Path.of("../docs/prometheus/alerts.yml"))));
        List<String> queries = new ArrayList<>();
        dashboard
                .findParents("expr")
                .forEach((target) -> queries.add(target.get("expr").asString()
                        + target.get("legendFormat").asString()));
        alerts.findParents("expr")
                .forEach((rule) -> queries.add(rule.get("expr").asString() + " "
                        + rule.at("/annotations/summary").asString()));
        dashboard
                .at("/templating/list")
                .valueStream()
                .skip(1)
                .forEach((variable) ->
                        queries.add(variable.get("query").asString().replace("__name__=~", "")));
        AsobiClient client = this.clients.ready(
                "asobi.join.world=meadow",
                "asobi.ops.secret=any",
                "asobi.fleets.extras.size=0",
                "asobi.fleets.extras.secret=extras-secret",
                "asobi.fleets.extras.populate.world=meadow");
        Clients.heard(client, "world.ack", WorldAck.class);
        Clients.step(client, Map.of("dx", 1));
        await().untilAsserted(() -> {
            Map<String, Set<String>> series = series(this.clients.meters(client));
            assertThat(queries).isNotEmpty().allSatisfy((query) -> {
                List<String> names =
                        SERIES.matcher(query).results().map(MatchResult::group).toList();
                assertThat(names).isNotEmpty().isSubsetOf(series.keySet());
                // Prometheus adds the job, and a second server adds the server.
                Set<String> labels = new HashSet<>(Set.of("job", "server"));
                names.forEach((name) -> labels.addAll(series.get(name)));
                assertThat(labelsIn(query)).isSubsetOf(labels);
            });
        });
        writeForPromtool(dashboard);
    }

    private static List<String> labelsIn(String query) {
        return LABELS.matcher(query)
                .results()
                .flatMap((match) -> Stream.of(1, 2, 3, 4).flatMap((group) -> Stream.ofNullable(match.group(group))))
                .flatMap((list) -> Stream.of(list.split(", ")))
                .toList();
    }

    /** Returns each series, as Prometheus names it, with its labels. */
    private static Map<String, Set<String>> series(MeterRegistry registry) {
        Map<String, Set<String>> series = new HashMap<>();
        for (Meter meter : registry.getMeters()) {
            for (String suffix : suffixes(meter)) {
                Set<String> labels = series.computeIfAbsent(
                        meter.getId().getName().replace('.', '_') + suffix, (name) -> new HashSet<>());
                meter.getId().getTags().forEach((tag) -> labels.add(tag.getKey()));
            }
        }
        return series;
    }

    private static List<String> suffixes(Meter meter) {
        if (meter instanceof Timer) {
            return List.of("_seconds_count", "_seconds_sum", "_seconds_max");
        }
        if (meter instanceof TimeGauge) {
            return List.of("_seconds");
        }
        return List.of((meter instanceof Counter) ? "_total" : "");
    }

    /** The CI script has promtool check their syntax. */
    private static void writeForPromtool(JsonNode dashboard) {
        List<Map<String, String>> rules = dashboard.findValuesAsString("expr").stream()
                .map((query) -> Map.of(
                        "record",
                        "panel" + Integer.toHexString(query.hashCode()),
                        "expr",
                        query.replace("$__rate_interval", "1m")))
                .toList();
        JSON.writeValue(
                Path.of("target/dashboard-rules.json"),
                Map.of("groups", List.of(Map.of("name", "dashboard", "rules", rules))));
    }
}
