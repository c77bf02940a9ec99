package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.net.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The choices in one vote, and their count by its method: plurality, approval, weighted or ranked. */
public final class Ballot {

    /** How the server writes that there is no winner. */
    public static final String NO_WINNER = "undefined";

    private final Map<String, JsonNode> choices = new TreeMap<>();

    private final Map<String, Integer> casts = new HashMap<>();

    private final JsonNode config;

    private final Map<String, Double> weights;

    private final List<String> options;

    private final RandomGenerator random;

    /** Only the players with a weight may vote. */
    public Ballot(JsonNode config, Map<String, Double> weights, RandomGenerator random) {
        this.config = config;
        this.weights = weights;
        this.options = config.path("options")
                .valueStream()
                .map((option) -> nameOf(option.path("id")))
                .toList();
        this.random = random;
    }

    public String method() {
        return this.config.path("method").asString("plurality");
    }

    /** Records a choice, or returns the reason for refusing it. */
    public @Nullable String cast(String playerId, JsonNode choice) {
        if (!this.weights.containsKey(playerId)) {
            return "not_eligible";
        }
        if (!each(choice).allMatch(this.options::contains)) {
            return "invalid_option";
        }
        if (this.casts.getOrDefault(playerId, 0)
                > this.config.path("max_revotes").asLong(3)) {
            return "rate_limited";
        }
        this.casts.merge(playerId, 1, Integer::sum);
        this.choices.put(playerId, choice);
        return null;
    }

    public int size() {
        return this.choices.size();
    }

    public boolean hasEveryVote() {
        return size() >= this.weights.size();
    }

    public double turnout() {
        return this.weights.isEmpty() ? 0 : (double) size() / this.weights.size();
    }

    public boolean hasSupermajority() {
        return count(this.choices).values().stream().anyMatch((count) -> isSupermajority(count, size()));
    }

    /** Whether a list was cast where the running count takes single options. The server then cannot write it. */
    public boolean hasStrayList() {
        return !method().equals("ranked") && this.choices.values().stream().anyMatch(JsonNode::isArray);
    }

    public ObjectNode tallies() {
        return toJson(count(this.choices));
    }

    /** The result, as {@code vote_resolved} gets it. */
    public ObjectNode result() {
        Map<String, JsonNode> all = withAbsentees();
        ObjectNode result = Json.object().put("total_votes", (long) all.size());
        result.putObject("votes_cast").setAll(this.choices);
        if (!this.weights.isEmpty()
                && (double) all.size() / this.weights.size()
                        < this.config.path("quorum").asDouble(0)) {
            result.putObject("counts");
            return result.put("winner", NO_WINNER).put("status", "no_quorum");
        }
        Map<String, Double> counts = count(all);
        String winner = method().equals("ranked") ? runOff(all) : pick(counts, Collections::max);
        result.put("winner", winner).set("counts", toJson(counts));
        if (!method().equals("ranked") && !method().equals("approval")) {
            double total = sum(counts);
            ObjectNode distribution = result.putObject("distribution");
            counts.forEach((option, count) -> distribution.put(option, (total > 0) ? count / total : 0));
        }
        boolean undecided = this.config.path("require_supermajority").booleanValue(false)
                && counts.containsKey(winner)
                && !isSupermajority(counts.get(winner), all.size());
        return undecided ? result.put("winner", NO_WINNER).put("status", "no_consensus") : result;
    }

    /** Whoever did not vote follows its delegate, or failing that its default. */
    private Map<String, JsonNode> withAbsentees() {
        Map<String, JsonNode> all = new TreeMap<>(this.choices);
        for (String playerId : this.weights.keySet()) {
            JsonNode delegate = this.config.path("delegation").path(playerId);
            JsonNode choice = delegate.isMissingNode()
                    ? this.config.path("default_votes").get(playerId)
                    : all.get(nameOf(delegate));
            if (choice != null) {
                all.putIfAbsent(playerId, choice);
            }
        }
        return all;
    }

    private Map<String, Double> count(Map<String, JsonNode> choices) {
        Map<String, Double> counts = zeroes(this.options);
        choices.forEach((playerId, choice) -> {
            Stream<String> counted = switch (method()) {
                case "approval" -> each(choice);
                case "ranked" -> choice.valueStream().limit(1).map(Ballot::nameOf);
                default -> Stream.of(nameOf(choice));
            };
            double weight = method().equals("weighted") ? this.weights.getOrDefault(playerId, 1.0) : 1;
            counted.forEach((option) -> counts.merge(option, weight, Double::sum));
        });
        return counts;
    }

    private String runOff(Map<String, JsonNode> choices) {
        List<String> left = new ArrayList<>(this.options);
        while (left.size() > 1) {
            Map<String, Double> firsts = zeroes(left);
            choices.values()
                    .forEach((ranking) -> ranking.valueStream()
                            .map(Ballot::nameOf)
                            .filter(left::contains)
                            .findFirst()
                            .ifPresent((option) -> firsts.merge(option, 1.0, Double::sum)));
            if (Collections.max(firsts.values()) > sum(firsts) / 2) {
                return pick(firsts, Collections::max);
            }
            left.remove(pick(firsts, Collections::min));
        }
        return left.isEmpty() ? NO_WINNER : left.get(0);
    }

    private String pick(Map<String, Double> counts, Function<List<Double>, Double> extreme) {
        if (counts.isEmpty()) {
            return NO_WINNER;
        }
        Double wanted = extreme.apply(List.copyOf(counts.values()));
        List<String> tied = counts.keySet().stream()
                .filter((option) -> wanted.equals(counts.get(option)))
                .toList();
        boolean first = this.config.path("tie_breaker").stringValue("").equals("first");
        return tied.get(first ? 0 : this.random.nextInt(tied.size()));
    }

    private boolean isSupermajority(double count, int votes) {
        return votes > 0 && count / votes >= this.config.path("supermajority").asDouble(0.75);
    }

    private ObjectNode toJson(Map<String, Double> counts) {
        ObjectNode json = Json.object();
        counts.forEach((option, count) -> json.set(
                option, method().equals("weighted") ? json.numberNode(count) : json.numberNode(count.longValue())));
        return json;
    }

    private static Map<String, Double> zeroes(List<String> options) {
        Map<String, Double> counts = new TreeMap<>();
        options.forEach((option) -> counts.put(option, 0.0));
        return counts;
    }

    private static double sum(Map<String, Double> counts) {
        return counts.values().stream().reduce(0.0, Double::sum);
    }

    private static Stream<String> each(JsonNode choice) {
        return (choice.isArray() ? choice.valueStream() : Stream.of(choice)).map(Ballot::nameOf);
    }

    private static String nameOf(JsonNode id) {
        return id.isString() ? id.stringValue() : id.toString();
    }
}
