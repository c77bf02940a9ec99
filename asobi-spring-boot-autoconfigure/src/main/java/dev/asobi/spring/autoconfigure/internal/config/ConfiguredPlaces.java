package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.client.internal.placement.JoinRequest;
import dev.asobi.spring.client.internal.placement.PlaceType;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Turns {@code asobi.join}, or a fleet's {@code join}, into what clients run on. */
public final class ConfiguredPlaces {

    private static final int MAX_CHANNELS = 32;

    private static final int MAX_CTX_KEYS = 8;

    private ConfiguredPlaces() {}

    public static JoinPlan plan(String prefix, AsobiProperties.Join join) {
        return plan(prefix, join, false, false);
    }

    /**
     * Makes the plan of a client that may be sent somewhere by a policy.
     *
     * @param sentByPolicy whether a policy will use the context
     * @param queuedByPolicy whether one will use the ticket's properties
     */
    public static JoinPlan plan(
            String prefix, AsobiProperties.Join join, boolean sentByPolicy, boolean queuedByPolicy) {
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
                entries.isEmpty() || !sentByPolicy,
                "%s would keep the bots from 'backfill' and 'populate', which use idle ones"
                        .formatted(String.join("", entries.keySet())),
                "Remove one of them, or make two fleets");
        checkCtx(prefix, join.ctx(), sentByPolicy || (!entries.isEmpty() && !entries.containsKey(prefix + ".world")));
        check(
                join.properties().isEmpty() || queuedByPolicy || entries.containsKey(prefix + ".queue"),
                prefix + ".properties would be ignored: they belong to a matchmaker ticket",
                "Remove them, or set " + prefix + ".queue");
        check(
                join.channels().size() <= MAX_CHANNELS,
                prefix + ".channels has more than the server's " + MAX_CHANNELS,
                "Remove some");
        check(!join.resumeWait().isNegative(), prefix + ".resume-wait is negative", "Give it a value such as 500ms");
        check(
                join.channels().stream()
                        .noneMatch((name) -> name.replace(JoinPlan.PLACE_ID, "")
                                .replace(JoinPlan.ZONE, "")
                                .contains("{")),
                prefix + ".channels has a placeholder that does not exist",
                "Write {id} for the current world or match, and {zone} for the player's zone, as in prox:{id}:{zone}");
        List<String> zoned = join.channels().stream()
                .filter((name) -> name.contains(JoinPlan.ZONE))
                .toList();
        check(
                zoned.stream().allMatch((name) -> name.strip().matches("(zone|prox):[^:]+:.*\\{zone}.*")),
                prefix + ".channels has {zone} where the server admits no zone",
                "Write prox:{id}:{zone} or zone:{id}:{zone}");
        check(
                zoned.isEmpty() || !entries.containsKey(prefix + ".match"),
                prefix + ".channels has {zone}, but only a world has zones",
                "Remove that channel");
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

    /** Returns a fleet's plan with one bot's own context on top. */
    static JoinPlan withCtx(String prefix, JoinPlan plan, Map<String, Object> own, boolean sentByPolicy) {
        JoinRequest request = plan.request();
        boolean isRead = request != null && !request.frame().equals("world.find_or_create");
        Map<String, Object> ctx = new LinkedHashMap<>(plan.ctx());
        ctx.putAll(own);
        checkCtx(prefix, ctx, sentByPolicy || isRead);
        if (request != null && isRead && request.type() != PlaceType.QUEUE) {
            request = new JoinRequest(request.type(), request.frame(), request.target(), ctx);
        }
        return new JoinPlan(request, ctx, plan.channels(), plan.resumeWait(), plan.rejoinWhenMissing());
    }

    private static void checkCtx(String prefix, Map<String, Object> ctx, boolean isRead) {
        check(
                ctx.isEmpty() || isRead,
                prefix
                        + ".ctx would be ignored: the server reads a context only with 'world-id', 'match' or 'queue', or a fleet's 'backfill' or 'populate'",
                "Remove it, or join in one of those ways");
        check(
                ctx.size() <= MAX_CTX_KEYS && ctx.values().stream().noneMatch(Map.class::isInstance),
                prefix + ".ctx must be flat, with at most " + MAX_CTX_KEYS + " keys",
                "Give it only strings, integers and booleans");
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

    public static boolean asksForAnything(JoinPlan plan) {
        return plan.request() != null || !plan.channels().isEmpty() || plan.rejoinWhenMissing() != null;
    }

    /**
     * Leaves out the second spelling of a fleet or a server. An environment variable for {@code big-wolves} is read as {@code bigwolves},
     * and Boot binds both keys to the same settings, which would double the bots.
     */
    public static <T> Map<String, T> distinct(Map<String, T> fleets) {
        Map<String, T> distinct = new LinkedHashMap<>(fleets);
        for (String name : fleets.keySet()) {
            String fromEnvironment = name.replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
            if (!fromEnvironment.equals(name)) {
                distinct.remove(fromEnvironment);
            }
        }
        return distinct;
    }
}
