package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.within;
import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.fleet.internal.FleetSpec;
import dev.asobi.spring.fleet.internal.policy.PolicySpec;
import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.logging.LogText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Checks each fleet's {@code backfill} and {@code populate}. */
final class ConfiguredPolicies {

    /** A match waits this long for its players, and by default a ticket for its match. */
    private static final Duration SERVER_MAX_WAIT = Duration.ofSeconds(60);

    private static final Log logger = LogFactory.getLog(AsobiAutoConfiguration.class);

    /** The property that backfills each mode. */
    private final Map<String, String> backfilled = new HashMap<>();

    private final Supplier<@Nullable Function<Cookies, AsobiOps>> ops;

    ConfiguredPolicies(Supplier<@Nullable Function<Cookies, AsobiOps>> ops) {
        this.ops = ops;
    }

    List<PolicySpec> of(String prefix, AsobiProperties.Fleet fleet) {
        List<PolicySpec> policies = new ArrayList<>();
        if (fleet.backfill() != null) {
            policies.add(backfill(
                    prefix + ".backfill", fleet.backfill(), fleet.join().properties()));
        }
        AsobiProperties.Populate populate = fleet.populate();
        if (populate != null) {
            policies.add(new PolicySpec.ForWorlds(
                    PropertyValues.required(prefix + ".populate.world", populate.world(), "'populate'")
                            .strip(),
                    within(prefix + ".populate.per-world", populate.perWorld(), 1, FleetSpec.LARGEST),
                    within(prefix + ".populate.free-seats", populate.freeSeats(), 0, FleetSpec.LARGEST)));
        }
        return policies;
    }

    private PolicySpec backfill(String prefix, AsobiProperties.Backfill backfill, Map<String, ?> ticket) {
        String queue = PropertyValues.text(prefix + ".queue", backfill.queue());
        String match = PropertyValues.text(prefix + ".match", backfill.match());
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
        Duration after = backfill.after().isZero()
                ? Duration.ZERO
                : PropertyValues.positive(prefix + ".after", backfill.after());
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
        if (ops == null) {
            throw new AsobiSetupException(
                    prefix + ".queue needs the ops secret, since only an operator can see how long a queue is",
                    "Set asobi.ops.secret");
        }
        return new PolicySpec.ForQueue(mode, after, ticket, ops);
    }
}
