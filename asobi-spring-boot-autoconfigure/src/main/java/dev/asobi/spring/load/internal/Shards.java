package dev.asobi.spring.load.internal;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Merges the recordings of a run's shards by adding their histograms and counts. */
public final class Shards {

    private Shards() {}

    /** Takes at least one recording, each by the name of its file. */
    public static Recording merge(Map<String, Recording> files) {
        SortedMap<Integer, Recording> shards = byShard(files);
        Recording first = shards.values().iterator().next();
        shards.values().forEach((other) -> checkSameRun(first, other));
        List<String> missing = IntStream.range(0, first.shardCount())
                .filter((index) -> !shards.containsKey(index))
                .mapToObj((index) -> "shard " + index)
                .toList();
        check(
                missing.isEmpty(),
                "The run had %d shards, and there is no report of %s"
                        .formatted(first.shardCount(), String.join(", ", missing)),
                "Put every shard's folder beside the others");
        Collection<Recording> all = shards.values();
        // Once one shard has stopped, the others' later stages did not have their size.
        int stageCount =
                all.stream().mapToInt((shard) -> shard.stages().size()).min().orElse(0);
        int pointCount =
                all.stream().mapToInt((shard) -> shard.timeline().size()).max().orElse(0);
        Set<String> urls = new LinkedHashSet<>();
        List<String> endedBy = new ArrayList<>();
        for (Recording shard : all) {
            urls.addAll(shard.urls());
            shard.endedBy().forEach((text) -> endedBy.add(named(shard, text)));
        }
        return new Recording(
                first.plan(),
                all.stream().anyMatch(Recording::predatesBotFailures) ? List.of() : List.copyOf(urls),
                first.start(),
                null,
                first.shardCount(),
                IntStream.range(0, stageCount).mapToObj((i) -> stage(all, i)).toList(),
                IntStream.range(0, pointCount).mapToObj((i) -> point(all, i)).toList(),
                endedBy);
    }

    private static SortedMap<Integer, Recording> byShard(Map<String, Recording> files) {
        SortedMap<Integer, Recording> shards = new TreeMap<>();
        Map<Integer, String> names = new TreeMap<>();
        files.forEach((file, recording) -> {
            Integer shard = recording.shard();
            check(shard != null, file + " is itself a merged report", "Move it away");
            String other = names.put(shard, file);
            check(
                    other == null,
                    "%s and %s are both reports of shard %d".formatted(other, file, shard),
                    "Move one away");
            shards.put(shard, recording);
        });
        return shards;
    }

    private static void checkSameRun(Recording first, Recording other) {
        Map<String, Function<Recording, Object>> settings = new LinkedHashMap<>();
        settings.put("asobi.shard.count", Recording::shardCount);
        settings.put("asobi.load.fleet", (run) -> run.plan().fleet());
        settings.put("asobi.load.stages", (run) -> run.plan().stages());
        settings.put("asobi.load.thresholds", (run) -> run.plan().thresholds());
        settings.put("asobi.load.timers", (run) -> run.plan().timers());
        settings.put("asobi.load.stop-on-failure", (run) -> run.plan().stopOnFailure());
        settings.put("asobi.load.start-at", Recording::start);
        settings.forEach((name, setting) -> check(
                setting.apply(first).equals(setting.apply(other)),
                "Shard %d ran a different plan: its %s is %s, where shard %d has %s"
                        .formatted(other.shard(), name, setting.apply(other), first.shard(), setting.apply(first)),
                "Merge only the reports of one run"));
    }

    private static Recording.Stage stage(Collection<Recording> shards, int index) {
        List<ValidityWarning> warnings = new ArrayList<>();
        for (Recording shard : shards) {
            for (ValidityWarning warning : shard.stages().get(index).doubts()) {
                warnings.add(new ValidityWarning(named(shard, warning.text()), warning.explainsBreach()));
            }
        }
        return new Recording.Stage(
                sum(shards.stream().map((shard) -> shard.stages().get(index).measured())), warnings);
    }

    private static Measurements.Packed point(Collection<Recording> shards, int index) {
        return sum(shards.stream()
                .flatMap((shard) -> shard.timeline().stream().skip(index).limit(1)));
    }

    private static Measurements.Packed sum(Stream<Measurements.Packed> parts) {
        Measurements sum = new Measurements(0);
        parts.forEach((part) -> sum.merge(part.unpack()));
        return sum.pack();
    }

    private static String named(Recording shard, String text) {
        return "Shard %d: %s".formatted(shard.shard(), text);
    }
}
