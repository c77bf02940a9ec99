package dev.asobi.spring.autoconfigure;

import static dev.asobi.spring.autoconfigure.InvalidAsobiPropertiesException.check;
import static dev.asobi.spring.autoconfigure.PropertyValues.within;

import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.client.internal.placement.JoinRequest;
import dev.asobi.spring.client.internal.placement.PlaceType;
import dev.asobi.spring.fleet.internal.BotIdentities;
import dev.asobi.spring.fleet.internal.FleetSpec;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.LogText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Turns {@code asobi.join} and {@code asobi.fleets} into what clients and fleets run on. */
final class ConfiguredPlaces {

    private static final int MOST_CHANNELS = 32;

    private static final int MOST_CTX_KEYS = 8;

    private ConfiguredPlaces() {}

    static JoinPlan plan(String prefix, AsobiProperties.Join join) {
        Map<String, JoinRequest> entries = new LinkedHashMap<>();
        add(entries, prefix + ".world", join.world(), (mode) -> JoinRequest.byMode(PlaceType.WORLD, mode, Map.of()));
        add(entries, prefix + ".world-id", join.worldId(), (id) -> JoinRequest.byId(PlaceType.WORLD, id, join.ctx()));
        add(entries, prefix + ".match", join.match(), (mode) -> JoinRequest.byMode(PlaceType.MATCH, mode, join.ctx()));
        add(
                entries,
                prefix + ".queue",
                join.queue(),
                (mode) -> JoinRequest.byMode(PlaceType.QUEUE, mode, join.properties()));
        check(
                entries.size() <= 1,
                "There is more than one place to be: " + String.join(" and ", entries.keySet()),
                "Keep exactly one");
        check(
                join.ctx().isEmpty() || (!entries.isEmpty() && !entries.containsKey(prefix + ".world")),
                prefix + ".ctx would be ignored: the server reads a context only with 'world-id', 'match' or 'queue'",
                "Remove it, or join in one of those ways");
        check(
                join.ctx().size() <= MOST_CTX_KEYS
                        && join.ctx().values().stream().noneMatch(Map.class::isInstance),
                prefix + ".ctx must be flat, with at most " + MOST_CTX_KEYS + " keys",
                "Give it only strings, integers and booleans");
        check(
                join.properties().isEmpty() || entries.containsKey(prefix + ".queue"),
                prefix + ".properties would be ignored: they belong to a matchmaker ticket",
                "Remove them, or set " + prefix + ".queue");
        check(
                join.channels().size() <= MOST_CHANNELS,
                prefix + ".channels has more than the server's " + MOST_CHANNELS,
                "Remove some");
        check(!join.resumeWait().isNegative(), prefix + ".resume-wait is negative", "Give it a value such as 500ms");
        check(
                join.channels().stream()
                        .noneMatch((name) -> name.replace(JoinPlan.PLACE_ID, "").contains("{")),
                prefix + ".channels has a placeholder that does not exist",
                "Write {id} for the current world or match, as in world:{id}");
        Duration missing = join.rejoinWhenMissing();
        check(
                missing == null || !entries.containsKey(prefix + ".match"),
                prefix + ".rejoin-when-missing would be ignored: only a world gives a player an entity to miss",
                "Remove it");
        return new JoinPlan(
                entries.values().stream().findFirst().orElse(null),
                join.ctx(),
                join.channels().stream()
                        .filter(StringUtils::hasText)
                        .map(String::strip)
                        .toList(),
                join.resumeWait(),
                (missing != null) ? PropertyValues.positive(prefix + ".rejoin-when-missing", missing) : null);
    }

    private static void add(
            Map<String, JoinRequest> entries,
            String name,
            @Nullable String value,
            Function<String, JoinRequest> entry) {
        String target = PropertyValues.text(name, value);
        if (target != null) {
            entries.put(name, entry.apply(target.strip()));
        }
    }

    static boolean asksForAnything(JoinPlan plan) {
        return plan.request() != null || !plan.channels().isEmpty() || plan.rejoinWhenMissing() != null;
    }

    /**
     * Leaves out the second spelling of a fleet. An environment variable for {@code big-wolves} is read as {@code bigwolves},
     * and Boot binds both keys to the same settings, which would double the bots.
     */
    static Map<String, AsobiProperties.Fleet> distinct(Map<String, AsobiProperties.Fleet> fleets) {
        Map<String, AsobiProperties.Fleet> distinct = new LinkedHashMap<>(fleets);
        for (String name : fleets.keySet()) {
            String fromEnvironment = name.replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
            if (!fromEnvironment.equals(name)) {
                distinct.remove(fromEnvironment);
            }
        }
        return distinct;
    }

    static List<FleetSpec> fleets(AsobiProperties properties) {
        int count = within("asobi.shard.count", properties.shard().count(), 1, FleetSpec.LARGEST);
        int index = properties.shard().index();
        check(
                index >= 0 && index < count,
                "asobi.shard.index is %d, but asobi.shard.count is %d".formatted(index, count),
                "Number the shards from 0 to one less than their count");
        check(
                properties.socket().enabled() || properties.fleets().isEmpty(),
                "asobi.fleets needs sockets, but asobi.socket.enabled is false",
                "Remove one of them");
        List<FleetSpec> specs = new ArrayList<>();
        distinct(properties.fleets()).forEach((name, fleet) -> {
            String prefix = "asobi.fleets." + LogText.of(name);
            check(
                    BotIdentities.FLEET_NAME.matcher(name).matches() && !name.equals(ClientGroup.DEFAULT),
                    prefix + " cannot begin its bots' usernames",
                    "Name the fleet with up to 24 letters, digits, '-' and '_', and not 'default'");
            Integer size = fleet.size();
            if (size == null) {
                throw new InvalidAsobiPropertiesException(
                        "A fleet needs " + prefix + ".size", "Set it to the number of bots");
            }
            BotIdentities identities = new BotIdentities(
                    name,
                    PropertyValues.required(prefix + ".secret", fleet.secret(), "A fleet"),
                    fleet.identity() == AsobiProperties.Identity.GUEST);
            specs.add(new FleetSpec(
                    name,
                    within(prefix + ".size", size, 0, FleetSpec.LARGEST),
                    identities,
                    plan(prefix + ".join", fleet.join()),
                    index,
                    count));
        });
        return specs;
    }
}
