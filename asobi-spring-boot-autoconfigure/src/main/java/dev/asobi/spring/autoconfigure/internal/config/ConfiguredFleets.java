package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.within;
import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.fleet.internal.BotIdentities;
import dev.asobi.spring.fleet.internal.BotSpec;
import dev.asobi.spring.fleet.internal.FleetSpec;
import dev.asobi.spring.fleet.internal.policy.PolicySpec;
import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.logging.LogText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.validation.Validator;

/** Turns {@code asobi.fleets} into what fleets run on. */
public final class ConfiguredFleets {

    private static final int MAX_DISPLAY_NAME = 64;

    private final AsobiProperties properties;

    private final ConfiguredPolicies policies;

    private final Supplier<List<Validator>> validators;

    public ConfiguredFleets(
            AsobiProperties properties,
            Supplier<@Nullable Function<Cookies, AsobiOps>> ops,
            Supplier<List<Validator>> validators) {
        this.properties = properties;
        this.policies = new ConfiguredPolicies(ops);
        this.validators = validators;
    }

    /** @param usesLocks whether a process that is given no index claims one */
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
        ConfiguredPlaces.distinct(this.properties.fleets())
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
        BotIdentities identities = new BotIdentities(
                name,
                PropertyValues.required(prefix + ".secret", fleet.secret(), "A fleet"),
                fleet.identity() == AsobiProperties.Identity.GUEST);
        int size = within(
                prefix + ".size",
                Objects.requireNonNullElse(fleet.size(), fleet.bots().size()),
                0,
                FleetSpec.LARGEST);
        List<PolicySpec> policies = this.policies.of(prefix, fleet);
        check(
                policies.isEmpty() || size == 0 || size >= shardCount,
                "%s.size is %d, so some of the %d shards would have no bots for the people whom they serve"
                        .formatted(prefix, size, shardCount),
                "Raise it: each world or mode is served by the bots of one shard");
        return new FleetSpec(name, size, identities, bots(prefix, fleet, policies), policies, shardIndex, shardCount);
    }

    private IntFunction<BotSpec> bots(String prefix, AsobiProperties.Fleet fleet, List<PolicySpec> policies) {
        JoinPlan plan = ConfiguredPlaces.plan(
                prefix + ".join",
                fleet.join(),
                !policies.isEmpty(),
                policies.stream().anyMatch(PolicySpec.ForQueue.class::isInstance));
        BoundBotConfig shared = new BoundBotConfig(prefix + ".config", fleet.config(), null, this.validators);
        List<BotSpec> listed = new ArrayList<>();
        for (AsobiProperties.Bot bot : fleet.bots()) {
            String entry = prefix + ".bots[" + listed.size() + "]";
            String displayName = PropertyValues.text(entry + ".display-name", bot.displayName());
            check(
                    displayName == null || displayName.getBytes(StandardCharsets.UTF_8).length <= MAX_DISPLAY_NAME,
                    entry + ".display-name is longer than the server's " + MAX_DISPLAY_NAME + " bytes",
                    "Shorten it");
            listed.add(new BotSpec(
                    displayName,
                    ConfiguredPlaces.withCtx(entry, plan, bot.ctx(), !policies.isEmpty()),
                    new BoundBotConfig(entry + ".config", bot.config(), shared, this.validators)));
        }
        return (index) -> (index < listed.size())
                ? listed.get(index)
                : new BotSpec(null, plan, fleet.config().isEmpty() ? new BoundBotConfig.Absent(prefix, index) : shared);
    }
}
