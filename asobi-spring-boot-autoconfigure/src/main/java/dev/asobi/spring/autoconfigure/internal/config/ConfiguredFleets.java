package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.positive;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.required;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.stripped;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.text;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.within;
import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.fleet.internal.BotIdentities;
import dev.asobi.spring.fleet.internal.BotSpec;
import dev.asobi.spring.fleet.internal.FleetSpec;
import dev.asobi.spring.fleet.internal.policy.PolicySpec;
import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.support.internal.logging.LogText;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.validation.Validator;

/** Turns {@code asobi.fleets} into what fleets run on. */
public final class ConfiguredFleets {

    private static final int MAX_DISPLAY_NAME = 64;

    /** A match waits this long for its players, and by default a ticket for its match. */
    private static final Duration SERVER_MAX_WAIT = Duration.ofSeconds(60);

    private static final Log logger = LogFactory.getLog(AsobiAutoConfiguration.class);

    /** The property that backfills each mode. */
    private final Map<String, String> backfilled = new HashMap<>();

    private final AsobiProperties properties;

    private final ServerBeans beans;

    private final Supplier<@Nullable Function<Cookies, AsobiOps>> ops;

    /**
     * Creates the mapper.
     *
     * @param ops gives the operator plane of the node that some cookies lead to, or {@code null} if there is no secret
     */
    public ConfiguredFleets(
            AsobiProperties properties, ServerBeans beans, Supplier<@Nullable Function<Cookies, AsobiOps>> ops) {
        this.properties = properties;
        this.beans = beans;
        this.ops = ops;
    }

    /** Checks every fleet. With locks, a process that is given no shard's index starts with none, and claims one. */
    public List<FleetSpec> specs(boolean usesLocks) {
        int count = within("asobi.shard.count", this.properties.shard().count(), 1, FleetSpec.LARGEST);
        Integer given = this.properties.shard().index();
        int index = Objects.requireNonNullElse(given, 0);
        boolean claims = usesLocks && given == null && count > 1;
        check(
                index >= 0 && index < count,
                "asobi.shard.index is %d, but asobi.shard.count is %d".formatted(index, count),
                "Number the shards from 0 to one less than their count");
        check(
                this.properties.socket().enabled() || this.properties.fleets().isEmpty(),
                "asobi.fleets needs sockets, but asobi.socket.enabled is false",
                "Remove one of them");
        List<FleetSpec> specs = new ArrayList<>();
        PropertyNames.distinct(this.properties.fleets())
                .forEach((name, fleet) -> specs.add(spec(name, fleet, claims ? FleetSpec.NO_SHARD : index, count)));
        return specs;
    }

    private FleetSpec spec(String name, AsobiProperties.Fleet fleet, int shardIndex, int shardCount) {
        String prefix = "asobi.fleets." + LogText.of(name);
        check(
                BotIdentities.FLEET_NAME.matcher(name).matches() && !name.equals(ClientGroup.DEFAULT),
                prefix + " cannot begin its bots' usernames",
                "Name the fleet with up to 24 letters, digits, '-' and '_', and not 'default'");
        check(
                fleet.size() != null || !fleet.bots().isEmpty(),
                "A fleet needs " + prefix + ".size",
                "Set it to the number of bots, or list them under 'bots'");
        String secret = required(prefix + ".secret", fleet.secret(), "A fleet");
        BotIdentities identities = new BotIdentities(name, secret, fleet.identity() == AsobiProperties.Identity.GUEST);
        int given = (fleet.size() != null) ? fleet.size() : fleet.bots().size();
        int size = within(prefix + ".size", given, 0, FleetSpec.LARGEST);
        List<PolicySpec> policies = policies(prefix, fleet);
        check(
                policies.isEmpty() || size == 0 || size >= shardCount,
                "%s.size is %d, so some of the %d shards would have no bots for the people whom they serve"
                        .formatted(prefix, size, shardCount),
                "Raise it: each world or mode is served by the bots of one shard");
        return new FleetSpec(name, size, identities, bots(prefix, fleet, policies), policies, shardIndex, shardCount);
    }

    private IntFunction<BotSpec> bots(String prefix, AsobiProperties.Fleet fleet, List<PolicySpec> policies) {
        boolean queues = policies.stream().anyMatch(PolicySpec.ForQueue.class::isInstance);
        JoinPlan plan = ConfiguredPlaces.plan(prefix + ".join", fleet.join(), !policies.isEmpty(), queues);
        BoundBotConfig shared = new BoundBotConfig(prefix + ".config", fleet.config(), null, this::validators);
        List<BotSpec> listed = new ArrayList<>();
        for (AsobiProperties.Bot bot : fleet.bots()) {
            String entry = prefix + ".bots[" + listed.size() + "]";
            String displayName = text(entry + ".display-name", bot.displayName());
            check(
                    displayName == null || displayName.getBytes(StandardCharsets.UTF_8).length <= MAX_DISPLAY_NAME,
                    entry + ".display-name is longer than the server's " + MAX_DISPLAY_NAME + " bytes",
                    "Shorten it");
            listed.add(new BotSpec(
                    displayName,
                    ConfiguredPlaces.withCtx(entry, plan, bot.ctx(), !policies.isEmpty()),
                    new BoundBotConfig(entry + ".config", bot.config(), shared, this::validators)));
        }
        return (index) -> (index < listed.size())
                ? listed.get(index)
                : new BotSpec(null, plan, fleet.config().isEmpty() ? new BoundBotConfig.Absent(prefix, index) : shared);
    }

    private List<PolicySpec> policies(String prefix, AsobiProperties.Fleet fleet) {
        List<PolicySpec> policies = new ArrayList<>();
        if (fleet.backfill() != null) {
            policies.add(backfill(
                    prefix + ".backfill", fleet.backfill(), fleet.join().properties()));
        }
        AsobiProperties.Populate populate = fleet.populate();
        if (populate != null) {
            policies.add(new PolicySpec.ForWorlds(
                    stripped(prefix + ".populate.world", populate.world(), "'populate'"),
                    within(prefix + ".populate.per-world", populate.perWorld(), 1, FleetSpec.LARGEST),
                    within(prefix + ".populate.free-seats", populate.freeSeats(), 0, FleetSpec.LARGEST)));
        }
        return policies;
    }

    private PolicySpec backfill(String prefix, AsobiProperties.Backfill backfill, Map<String, ?> ticket) {
        String queue = text(prefix + ".queue", backfill.queue());
        String match = text(prefix + ".match", backfill.match());
        check(
                (queue == null) != (match == null),
                prefix + " needs exactly one of 'queue' and 'match'",
                "Set one of them to a mode");
        String mode = Objects.requireNonNull((queue != null) ? queue : match).strip();
        String kind = (queue != null) ? ".queue" : ".match";
        String duplicate = this.backfilled.put(mode + kind, prefix + kind);
        check(
                duplicate == null,
                "%s and %s both fill %s, and would send twice the bots"
                        .formatted(duplicate, prefix + kind, LogText.of(mode)),
                "Keep one");
        Duration after = backfill.after().isZero() ? Duration.ZERO : positive(prefix + ".after", backfill.after());
        boolean inTime = after.compareTo(SERVER_MAX_WAIT) < 0;
        if (!after.isZero() && after.toMillis() < 100) {
            logger.warn("%s.after is %d ms, since a number with no unit is in milliseconds"
                    .formatted(prefix, after.toMillis()));
        }
        if (queue == null) {
            check(
                    inTime,
                    prefix + ".after is too long: the server ends a match that has waited for 60 s",
                    "Give it a value such as 10s");
            return new PolicySpec.ForMatches(mode, after);
        }
        if (!inTime) {
            logger.warn(prefix
                    + ".after is longer than a ticket lasts, unless the server's max_wait_seconds is raised from 60");
        }
        Function<Cookies, AsobiOps> ops = this.ops.get();
        check(
                ops != null,
                prefix + ".queue needs the ops secret, since only an operator can see how long a queue is",
                "Set asobi.ops.secret");
        return new PolicySpec.ForQueue(mode, after, ticket, ops);
    }

    /** Prefers the primary one, since a web application's validator only wraps that. */
    private List<Validator> validators() {
        Validator primary =
                this.beans.factory().getBeanProvider(Validator.class).getIfUnique();
        return (primary != null) ? List.of(primary) : this.beans.allShared(Validator.class);
    }
}
