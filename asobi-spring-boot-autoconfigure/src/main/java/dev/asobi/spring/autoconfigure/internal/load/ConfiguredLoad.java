package dev.asobi.spring.autoconfigure.internal.load;

import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.required;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.stripped;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.text;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.within;
import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.autoconfigure.AsobiLoadProperties;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.autoconfigure.internal.config.PropertyValues;
import dev.asobi.spring.autoconfigure.internal.server.VirtualTime;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.fleet.internal.FleetSpec;
import dev.asobi.spring.load.internal.LoadPlan;
import dev.asobi.spring.load.internal.LoadRunner;
import dev.asobi.spring.load.internal.LoadTarget;
import dev.asobi.spring.load.internal.SampleCollector;
import dev.asobi.spring.load.internal.report.ReportFolder;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.support.internal.logging.LogText;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns {@code asobi.load} into a run, and refuses what is wrong with it before any bot connects. */
public final class ConfiguredLoad {

    private static final Duration MAX_DURATION = Duration.ofDays(7);

    /** Lenient, so that the offset may be written as date(1) does, with or without a colon. */
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .parseLenient()
            .appendOffset("+HH", "Z")
            .toFormatter(Locale.ROOT);

    private ConfiguredLoad() {}

    public static LoadRunner runner(
            AsobiLoadProperties load, AsobiProperties all, ServerBeans beans, SampleCollector collector) {

        LoadPlan plan = plan(load);
        Instant startAt = startAt(load);
        String name = Objects.requireNonNullElse(load.server(), "");
        check(
                name.isEmpty()
                        || name.equals(ServerBeans.DEFAULT)
                        || all.servers().containsKey(name),
                "asobi.load.server is '%s', but asobi.servers has %s"
                        .formatted(LogText.of(name), all.servers().keySet()),
                "Name one of them, or leave it out for the default server");
        ServerBeans server = beans.of(name);
        AsobiProperties.Shard shard = all.servers().getOrDefault(name, all).shard();
        LoadTarget target = new LoadTarget(
                fleet(plan.fleet(), server),
                server.require(ServerRuntime.class),
                server.own(AsobiOps.class),
                Objects.requireNonNullElse(shard.index(), 0),
                shard.count(),
                !VirtualTime.isIn(server.factory()));
        check(
                target.ops() != null || !plan.needsOps(),
                "A threshold limits the server's memory or run queue, which only its operator may read",
                server.localize("Set asobi.ops.secret"));
        check(
                target.shardCount() == 1 || startAt != null,
                "A load run on %d shards needs asobi.load.start-at".formatted(target.shardCount()),
                "Give every shard the same time, such as 2030-01-31T12:00:00Z, by which all will have started");
        Path report = PropertyValues.path(required("asobi.load.report", load.report(), "A load run"));
        return new LoadRunner(plan, target, collector, startAt, new ReportFolder(report));
    }

    private static LoadPlan plan(AsobiLoadProperties load) {
        String fleet = stripped("asobi.load.fleet", load.fleet(), "A load run");
        check(
                !load.stages().isEmpty(),
                "A load run needs asobi.load.stages",
                "List at least one, such as { size: 100, ramp: 30s, hold: 1m }");
        List<LoadPlan.Stage> stages = new ArrayList<>();
        for (AsobiLoadProperties.Stage stage : load.stages()) {
            String prefix = "asobi.load.stages[" + stages.size() + "]";
            check(stage.size() != null, "A stage needs " + prefix + ".size", "Set " + prefix + ".size");
            check(stage.hold() != null, "A stage needs " + prefix + ".hold", "Set " + prefix + ".hold");
            stages.add(new LoadPlan.Stage(
                    within(prefix + ".size", stage.size(), 1, FleetSpec.LARGEST),
                    seconds(prefix + ".ramp", stage.ramp(), 0),
                    seconds(prefix + ".hold", stage.hold(), 1)));
        }
        return new LoadPlan(fleet, stages, load.thresholds(), load.timers(), load.stopOnFailure());
    }

    private static @Nullable Instant startAt(AsobiLoadProperties load) {
        String text = text("asobi.load.start-at", load.startAt());
        try {
            return (text != null) ? TIME.parse(text.strip().replaceFirst(" ", "T"), Instant::from) : null;
        } catch (DateTimeParseException ex) {
            throw new AsobiSetupException(
                    "asobi.load.start-at is '%s', which is not a date and a time with a zone"
                            .formatted(LogText.of(text)),
                    "Write it like 2030-01-31T12:00:00Z or 2030-01-31T13:00:00+01:00");
        }
    }

    /** A number with no unit is in milliseconds, so a forgotten unit seldom gives whole seconds. */
    private static long seconds(String name, Duration value, int least) {
        check(
                value.toNanosPart() == 0 && value.toSeconds() >= least && value.compareTo(MAX_DURATION) <= 0,
                "%s must be whole seconds, from %ds to 7d".formatted(name, least),
                "Give it a value with a unit, such as 30s or 2m");
        return value.toSeconds();
    }

    private static AsobiFleet fleet(String name, ServerBeans server) {
        AsobiFleets fleets = server.require(AsobiFleets.class);
        List<String> names = fleets.all().stream().map(AsobiFleet::name).toList();
        check(
                names.contains(name),
                "asobi.load.fleet is '%s', but %s has %s"
                        .formatted(LogText.of(name), server.localize("asobi.fleets"), names.isEmpty() ? "none" : names),
                "Name a fleet that is configured");
        return fleets.get(name);
    }
}
