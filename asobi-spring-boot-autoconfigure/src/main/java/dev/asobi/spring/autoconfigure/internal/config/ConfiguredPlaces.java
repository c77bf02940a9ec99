package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.client.internal.placement.JoinRequest;
import dev.asobi.spring.client.internal.placement.PlaceType;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Turns {@code asobi.join}, or a fleet's {@code join}, into what clients run on. */
public final class ConfiguredPlaces {

    private static final int MAX_CHANNELS = 32;

    private static final int MAX_CTX_KEYS = 8;

    private ConfiguredPlaces() {}

    /**
     * Makes a client's plan.
     *
     * @param sentByPolicy whether a policy will use the context
     * @param queuedByPolicy whether one will use the ticket's properties
     */
    public static JoinPlan plan(
            String prefix, AsobiProperties.Join join, boolean sentByPolicy, boolean queuedByPolicy) {
        Map<String, JoinRequest> entries = new LinkedHashMap<>();
        Map<String, Object> ctx = join.ctx();
        Map<String, Object> ticket = join.properties();
        add(entries, prefix + ".world", join.world(), (mode) -> JoinRequest.byMode(PlaceType.WORLD, mode, Map.of()));
        add(entries, prefix + ".world-id", join.worldId(), (id) -> JoinRequest.byId(PlaceType.WORLD, id, ctx));
        add(entries, prefix + ".match", join.match(), (mode) -> JoinRequest.byMode(PlaceType.MATCH, mode, ctx));
        add(entries, prefix + ".queue", join.queue(), (mode) -> JoinRequest.byMode(PlaceType.QUEUE, mode, ticket));
        check(
                entries.size() <= 1,
                "There is more than one place to be: " + String.join(" and ", entries.keySet()),
                "Keep exactly one");
        check(
                entries.isEmpty() || !sentByPolicy,
                "%s would keep the bots from 'backfill' and 'populate', which use idle ones"
                        .formatted(String.join("", entries.keySet())),
                "Remove one of them, or make two fleets");
        checkCtx(prefix, ctx, sentByPolicy || (!entries.isEmpty() && !entries.containsKey(prefix + ".world")));
        check(
                ticket.isEmpty() || queuedByPolicy || entries.containsKey(prefix + ".queue"),
                prefix + ".properties would be ignored: they belong to a matchmaker ticket",
                "Remove them, or set " + prefix + ".queue");

        check(!join.resumeWait().isNegative(), prefix + ".resume-wait is negative", "Give it a value such as 500ms");
        boolean inMatch = entries.containsKey(prefix + ".match");
        Duration missing = join.rejoinWhenMissing();
        check(
                missing == null || !inMatch,
                prefix + ".rejoin-when-missing would be ignored: only a world gives a player an entity to miss",
                "Remove it");
        return new JoinPlan(
                entries.values().stream().findFirst().orElse(null),
                ctx,
                channels(prefix + ".channels", join.channels(), inMatch),
                join.resumeWait(),
                (missing != null) ? PropertyValues.positive(prefix + ".rejoin-when-missing", missing) : null);
    }

    private static List<String> channels(String property, List<String> given, boolean inMatch) {
        check(given.size() <= MAX_CHANNELS, property + " has more than the server's " + MAX_CHANNELS, "Remove some");
        List<String> channels =
                given.stream().filter(StringUtils::hasText).map(String::strip).toList();
        for (String name : channels) {
            check(
                    !name.replace(JoinPlan.PLACE_ID, "")
                            .replace(JoinPlan.ZONE, "")
                            .contains("{"),
                    property + " has a placeholder that does not exist",
                    "Write {id} for the current world or match, and {zone} for the player's zone, as in prox:{id}:{zone}");
            if (name.contains(JoinPlan.ZONE)) {
                check(
                        name.matches("(zone|prox):[^:]+:.*\\{zone}.*"),
                        property + " has {zone} where the server admits no zone",
                        "Write prox:{id}:{zone} or zone:{id}:{zone}");
                check(!inMatch, property + " has {zone}, but only a world has zones", "Remove that channel");
            }
        }
        return channels;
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
}
