package dev.asobi.spring.fleet.internal.policy;

import dev.asobi.spring.protocol.GameEntity;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells from what a game shows whether the people of a match have ever played. No I/O. The matchmaker seats a person who
 * quit while in the queue, and the server cannot say who is online. Whatever a person may have done counts, since to
 * desert one is worse than to stay with nobody.
 */
final class ActivityDetector {

    private static final long INACTIVITY_TIMEOUT = TimeUnit.SECONDS.toNanos(30);

    /** How long a bot's join may take to show in the state. */
    private static final long JOIN_TIME = TimeUnit.SECONDS.toNanos(2);

    /** The numbers that change with nobody playing. */
    private static final Pattern CLOCK_FIELD = Pattern.compile("(?i).*(tick|time|clock|elapsed|remaining).*");

    private final Map<String, Map<String, ?>> firstSeen = new HashMap<>();

    private final Set<String> alive = new HashSet<>();

    private Set<String> shown = Set.of();

    private @Nullable Map<String, ?> shared;

    private boolean namesPlayers;

    private long quietSince;

    private long ignoredUntil;

    ActivityDetector(long began) {
        this.quietSince = began;
        this.ignoredUntil = began;
    }

    /**
     * Takes what the bots see now.
     *
     * @param people the entities of the people who are in sight
     * @param namesPlayers whether any player has an entity, bots included
     * @param rest the state without its entities
     */
    void observe(Map<String, GameEntity> people, boolean namesPlayers, Map<String, ?> rest, long now) {
        people.forEach((id, entity) -> {
            Map<String, ?> fields = withoutClocks(entity.fields());
            if (!this.firstSeen.computeIfAbsent(id, (key) -> fields).equals(fields)) {
                this.alive.add(id);
            }
        });
        this.shown = Set.copyOf(people.keySet());
        this.namesPlayers |= namesPlayers;
        // People who have no position may play on a board instead, where their moves look like the bots'.
        Map<String, ?> shared = withoutClocks(rest);
        boolean havePositions =
                !people.isEmpty() && people.values().stream().noneMatch((person) -> Double.isNaN(person.x()));
        if (this.shared != null && !havePositions && now - this.ignoredUntil >= 0 && !shared.equals(this.shared)) {
            this.quietSince = now;
        }
        this.shared = shared;
    }

    /** Notes that a bot joins again, which can change the state. */
    void botJoins(long now) {
        this.ignoredUntil = now + JOIN_TIME;
    }

    void heardFrom(String person) {
        this.alive.add(person);
    }

    /** Returns those of a roster's people who have shown no sign of life for long enough. One whom the game hides may have. */
    Set<String> silent(Set<String> people, long now) {
        Set<String> silent = new HashSet<>();
        if (this.shared != null && now - this.quietSince >= INACTIVITY_TIMEOUT) {
            silent.addAll(this.namesPlayers ? this.shown : people);
            silent.removeAll(this.alive);
        }
        return silent;
    }

    /** Returns the people who were last in sight. */
    Set<String> shown() {
        return this.shown;
    }

    private static Map<String, ?> withoutClocks(Map<String, ? extends @Nullable Object> fields) {
        Map<String, @Nullable Object> kept = new HashMap<>(fields);
        kept.entrySet()
                .removeIf((field) -> field.getValue() instanceof Number
                        && CLOCK_FIELD.matcher(field.getKey()).matches());
        return kept;
    }
}
