package dev.asobi.spring.fleet.internal.policy;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.Subscription;
import dev.asobi.spring.fleet.internal.Bot;
import dev.asobi.spring.protocol.ChatMessage;
import dev.asobi.spring.protocol.DirectMessage;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.world.WorldView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.springframework.core.ParameterizedTypeReference;

/** Watches the matches made from one queue, to take bots back from people who never came when others need them. */
final class InactiveMatches {

    /** How long bots that were taken back may need to become idle. */
    private static final long RETURN_TIME = TimeUnit.SECONDS.toNanos(3);

    private static final ParameterizedTypeReference<Map<String, Object>> FIELDS = new ParameterizedTypeReference<>() {};

    /** The oldest first. */
    private final Map<ServedPlace, MatchWatch> watches = new LinkedHashMap<>();

    private final Policy<?> policy;

    private long returnedBy;

    InactiveMatches(Policy<?> policy) {
        this.policy = policy;
        this.returnedBy = policy.now();
    }

    /** Takes a bot that has just been matched. */
    void watch(ServedPlace match, Bot bot) {
        MatchWatch watch = this.watches.computeIfAbsent(match, MatchWatch::new);
        watch.subscriptions.add(
                bot.client().on("chat.message", ChatMessage.class, (said) -> watch.heardFrom(said.senderId())));
        watch.subscriptions.add(
                bot.client().on("dm.message", DirectMessage.class, (said) -> watch.heardFrom(said.senderId())));
    }

    void reconcile() {
        for (MatchWatch watch : List.copyOf(this.watches.values())) {
            if (watch.match.held() > 0) {
                watch.reconcile();
            } else {
                watch.close();
                this.watches.remove(watch.match);
            }
        }
    }

    boolean isEmpty() {
        return this.watches.isEmpty();
    }

    void unsubscribe() {
        this.watches.values().forEach(MatchWatch::close);
    }

    /** Empties just enough quiet matches to free so many bots, or none if all of them hold too few. */
    void takeBack(int wanted) {
        if (this.policy.now() - this.returnedBy < 0) {
            return;
        }
        List<ServedPlace> chosen = new ArrayList<>();
        int freed = 0;
        for (MatchWatch watch : this.watches.values()) {
            if (freed < wanted && watch.isInactive()) {
                chosen.add(watch.match);
                freed += watch.match.present().size();
            } else if (freed < wanted) {
                watch.askWhoLeft();
            }
        }
        if (freed >= wanted && !chosen.isEmpty()) {
            this.policy.info(
                    "takes %d bots back for people who wait, from matches whose people have shown no sign of life"
                            .formatted(freed));
            chosen.forEach((match) -> match.keepAtMost(0));
            this.returnedBy = this.policy.now() + RETURN_TIME;
        }
    }

    private final class MatchWatch {

        private final List<Subscription> subscriptions = new ArrayList<>();

        private final ServedPlace match;

        private final ActivityDetector activity = new ActivityDetector(now());

        private boolean asked;

        MatchWatch(ServedPlace match) {
            this.match = match;
        }

        void reconcile() {
            Map<String, GameEntity> people = new HashMap<>();
            Map<String, Object> rest = null;
            boolean namesPlayers = false;
            for (Bot bot : this.match.present()) {
                List<GameEntity> entities = new ArrayList<>();
                MatchState state = bot.client().match().state().orElse(null);
                if (this.match.kind == AsobiPlace.Kind.WORLD) {
                    WorldView view = bot.client().world().view();
                    this.match.tracker.ids().forEach((id) -> view.get(id).ifPresent(entities::add));
                    namesPlayers = true;
                    rest = Map.of();
                } else if (state != null) {
                    entities.addAll(state.entities());
                    rest = (rest != null) ? rest : withoutEntities(state);
                }
                for (GameEntity entity : entities) {
                    if (this.match.tracker.ids().contains(entity.id())) {
                        people.putIfAbsent(entity.id(), entity);
                    }
                    namesPlayers |= people.containsKey(entity.id())
                            || entity.id().equals(bot.client().knownPlayerId());
                }
            }
            if (rest != null) {
                this.activity.observe(people, namesPlayers, rest, now());
            }
        }

        private static Map<String, Object> withoutEntities(MatchState state) {
            if (!state.data().json().isObject()) {
                return Map.of("state", state.data().json());
            }
            Map<String, Object> rest = new HashMap<>(state.as(FIELDS));
            if (!state.entities().isEmpty()) {
                rest.keySet().removeAll(Set.of("entities", "players"));
            }
            return rest;
        }

        void heardFrom(String sender) {
            InactiveMatches.this.policy.run(() -> {
                if (this.match.tracker.ids().contains(sender)) {
                    this.activity.heardFrom(sender);
                }
            });
        }

        boolean isInactive() {
            return silent().size() >= Math.max(1, this.match.tracker.people());
        }

        /** Only a roster says whether a person who is out of sight has left. That join can respawn a bot, so it is made once. */
        void askWhoLeft() {
            List<Bot> bots = this.match.present();
            boolean restAreOutOfSight = !silent().isEmpty() && silent().equals(this.activity.shown());
            if (restAreOutOfSight && this.match.kind == AsobiPlace.Kind.MATCH && !this.asked && !bots.isEmpty()) {
                this.asked = true;
                this.activity.botJoins(now());
                InactiveMatches.this.policy.when(
                        this.match.rejoin(bots), (answer) -> this.match.roster(answer.roster()), (failure) -> {
                            // The match is full, so nobody has left, or it will not say. Either way the bots stay.
                        });
            }
        }

        private Set<String> silent() {
            return this.activity.silent(this.match.tracker.ids(), now());
        }

        private long now() {
            return InactiveMatches.this.policy.now();
        }

        void close() {
            this.subscriptions.forEach(Subscription::close);
        }
    }
}
