package dev.asobi.spring.autoconfigure;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code asobi.load} properties. A misspelt one fails, since a run that ignored its thresholds would pass.
 *
 * @param fleet Name of the fleet to take through the stages.
 * @param server Name of the server under asobi.servers that has the fleet, if it is not the default one.
 * @param stages Stages of the run, each with a size over all shards, a ramp and a hold.
 * @param thresholds Limits that must hold in every stage, such as "ack-lag.p99 &lt; 250ms".
 * @param timers Names of Micrometer timers to measure too.
 * @param stopOnFailure Whether to end the run after the first stage that does not pass.
 * @param report Folder to write the report to.
 * @param startAt Time at which the first ramp begins, such as 2030-01-31T12:00:00Z. Needed when there are several shards.
 * @param autoStart Whether the run begins when the application is ready, and the application exits after it. By default it
 *     does, except in a test. The same goes for a merge.
 * @param merge Folder whose shards' reports the application merges, instead of starting.
 */
@ConfigurationProperties(prefix = AsobiLoadProperties.PREFIX, ignoreUnknownFields = false)
public record AsobiLoadProperties(
        @Nullable String fleet,
        @Nullable String server,
        @DefaultValue List<Stage> stages,
        @DefaultValue List<String> thresholds,
        @DefaultValue List<String> timers,
        @DefaultValue("false") boolean stopOnFailure,
        @DefaultValue("target/load") String report,
        @Nullable String startAt,
        @Nullable Boolean autoStart,
        @Nullable String merge) {

    public static final String PREFIX = "asobi.load";

    /**
     * One stage.
     *
     * @param size Number of bots over all shards.
     * @param ramp Time over which the fleet goes evenly to that size.
     * @param hold Time for which it stays at that size, and is measured.
     */
    public record Stage(
            @Nullable Integer size,
            @DefaultValue("0s") Duration ramp,
            @Nullable Duration hold) {}
}
