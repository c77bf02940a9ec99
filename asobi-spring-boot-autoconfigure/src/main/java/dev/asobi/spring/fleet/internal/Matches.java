package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The matches that a backfill has bots in. It watches each until its people have gone, which the server does not announce. */
final class Matches {

    private final Map<String, Site> sites = new LinkedHashMap<>();

    private final Crew crew;

    /** Whether a state of this mode has ever named another player, so that one which names no person means something. */
    private boolean statesNamePlayers;

    /** Whether the mode has ever been in a listing. One of its matches that is missing there is then new or paused. */
    private boolean isListed;

    Matches(Crew crew) {
        this.crew = crew;
    }

    Site get(AsobiPlace.Kind kind, String id, long waitingSince) {
        return this.sites.computeIfAbsent(id, (key) -> new Site(kind, id, this.crew, waitingSince));
    }

    /** Gives back the bots that are done, and returns the kind of place that the rest are in, if there are any. */
    Optional<AsobiPlace.Kind> review() {
        this.sites.values().forEach(Site::review);
        return this.sites.values().stream()
                .filter((site) -> site.held() > 0)
                .map((site) -> site.kind)
                .findFirst();
    }

    /** Looks for the people of each match, and returns the ids of those whose listing can be acted on. */
    List<String> watch(Map<String, Listing> listings) {
        this.sites.values().removeIf((site) -> site.held() == 0 && !listings.containsKey(site.id));
        this.isListed |= !listings.isEmpty();
        List<String> counted = new ArrayList<>();
        for (Site site : this.sites.values()) {
            Listing listing = listings.get(site.id);
            if (listing != null && site.count(listing)) {
                counted.add(site.id);
            } else if (listing == null && site.kind == AsobiPlace.Kind.WORLD) {
                site.company.counted(0, this.crew.now());
            } else if (!this.isListed) {
                readState(site);
            }
        }
        return counted;
    }

    private void readState(Site match) {
        List<Bot> bots = match.present();
        List<MatchState> states = states(bots);
        if (states.isEmpty()) {
            return;
        }
        Set<String> shown = ids(states);
        this.statesNamePlayers |= match.company.isAmong(shown)
                || ids(states.subList(0, 1)).stream()
                                .filter(this.crew.census.known()::isLocal)
                                .count()
                        > 1;
        if (match.company.people() == 0 || !match.company.shouldAsk(shown, this.crew.now())) {
            return;
        }
        if (this.statesNamePlayers) {
            ask(match, Collections.max(bots, Comparator.comparingInt((bot) -> bot.client.joinsLeft())));
        } else {
            match.company.askLater();
            this.crew.warnOnce(
                    "blind",
                    "cannot tell when people leave, since the mode is not listed and its state has not named them."
                            + " Its bots stay until the match ends. Set listed = true in the mode's script");
        }
    }

    /** Joining again is the only way to a roster. A full match, which nobody can have left, refuses before its script hears of it. */
    private void ask(Site match, Bot bot) {
        this.crew.when(
                match.join(bot),
                (answer) -> {
                    match.roster(answer.roster());
                    match.company.answered(ids(states(match.present())), this.crew.now());
                    match.review();
                },
                (failure) -> {
                    if (Site.reason(failure).equals("match_full")) {
                        match.company.askLater();
                    } else {
                        match.company.believeState(this.crew.now());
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
