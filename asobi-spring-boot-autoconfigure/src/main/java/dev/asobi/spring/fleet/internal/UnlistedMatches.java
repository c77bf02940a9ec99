package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds out whether the people have left a match that no listing counts, from its state and then from its roster. */
final class UnlistedMatches {

    private final PolicyContext context;

    /** Whether a state of this mode has ever named another player, so that one which names no person means something. */
    private boolean statesNamePlayers;

    UnlistedMatches(PolicyContext context) {
        this.context = context;
    }

    void check(ServedPlace match) {
        List<Bot> bots = match.present();
        List<MatchState> states = states(bots);
        if (states.isEmpty()) {
            return;
        }
        Set<String> shown = ids(states);
        this.statesNamePlayers |= match.tracker.isAmong(shown)
                || ids(states.subList(0, 1)).stream()
                                .filter(this.context.botPlaces.known()::isLocal)
                                .count()
                        > 1;
        if (match.tracker.people() == 0 || !match.tracker.shouldAsk(shown, this.context.now())) {
            return;
        }
        if (this.statesNamePlayers) {
            ask(match, Collections.max(bots, Comparator.comparingInt((bot) -> bot.client.joinsLeft())));
        } else {
            match.tracker.askLater();
            this.context.warnOnce(
                    "blind",
                    "cannot tell when people leave, since the mode is not listed and its state has not named them."
                            + " Its bots stay until the match ends. Set listed = true in the mode's script");
        }
    }

    /** Joining again is the only way to a roster. A full match, which nobody can have left, refuses before its script hears of it. */
    private void ask(ServedPlace match, Bot bot) {
        this.context.when(
                match.join(bot),
                (answer) -> {
                    match.roster(answer.roster());
                    match.tracker.answered(ids(states(match.present())), this.context.now());
                    match.review();
                },
                (failure) -> {
                    if (ServedPlace.reason(failure).equals("match_full")) {
                        match.tracker.askLater();
                    } else {
                        match.tracker.believeState(this.context.now());
                    }
                    match.review();
                });
    }

    private static List<MatchState> states(List<Bot> bots) {
        return bots.stream()
                .flatMap((bot) -> bot.client.match().state().stream())
                .toList();
    }

    private static Set<String> ids(List<MatchState> states) {
        return states.stream()
                .flatMap((state) -> state.entities().stream())
                .map(GameEntity::id)
                .collect(Collectors.toSet());
    }
}
