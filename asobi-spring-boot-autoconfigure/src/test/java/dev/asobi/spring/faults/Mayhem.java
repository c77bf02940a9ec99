package dev.asobi.spring.faults;

import dev.asobi.spring.support.TestProxy;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Faults;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Picks faults from a seed, and inflicts them. */
final class Mayhem {

    static final Duration STEP = Duration.ofMillis(100);

    private static final int MAX_STALL_MILLIS = 12_000;

    private static final int MAX_DELAY_MILLIS = 150;

    private final Map<String, Integer> counts = new TreeMap<>();

    private final Map<String, Runnable> small = new LinkedHashMap<>();

    private final Map<String, Runnable> large = new LinkedHashMap<>();

    private final Deque<String> largeToCome = new ArrayDeque<>();

    private final Random random;

    private final EmbeddedAsobiServer server;

    private final List<String> players;

    private int smallSoFar;

    Mayhem(long seed, EmbeddedAsobiServer server, Herd herd) {
        this.random = new Random(seed);
        this.server = server;
        this.players = herd.players();
        List<String> settlers = herd.settlers();
        this.small.put("lose a frame", () -> server.faults().loseNextTick(pick(settlers)));
        this.small.put("expire a token", () -> server.faults().expireAccessTokens(pick(this.players)));
        this.small.put("429", () -> server.stub((request) -> true).status(429).times(1 + this.random.nextInt(5)));
        this.small.put("503", () -> server.stub((request) -> true).status(503).times(1 + this.random.nextInt(5)));
        this.large.put("restart", server::restart);
        this.large.put("expire all tokens", server.faults()::expireAllTokens);
    }

    /** Adds the faults of a real network. */
    Mayhem through(TestProxy proxy) {
        this.small.put("cut", () -> onLink(proxy, TestProxy.Link::cut));
        this.small.put(
                "stall",
                () -> onLink(proxy, (link) -> link.stall(Duration.ofMillis(this.random.nextInt(MAX_STALL_MILLIS)))));
        this.small.put("half-close", () -> onLink(proxy, (link) -> link.halfClose(this.random.nextBoolean())));
        this.small.put("fragment", () -> onLink(proxy, (link) -> link.fragment(this.random.nextLong())));
        this.large.put("cut all", () -> proxy.links().forEach(TestProxy.Link::cut));
        return this;
    }

    /** Adds the faults of the virtual network. A stall ends when its player is next picked to resume. */
    Mayhem inVirtualTime() {
        Faults faults = this.server.faults();
        this.small.put("cut", () -> onConnected(faults::cut));
        this.small.put("stall", () -> onConnected(faults::goSilent));
        this.small.put("resume", () -> onConnected(faults::resume));
        this.small.put("delay", () -> faults.delayNetwork(Duration.ofMillis(this.random.nextInt(MAX_DELAY_MILLIS))));
        this.large.put("cut all", faults::cutAll);
        return this;
    }

    /** Returns the fault of one step in a run of so many. */
    Runnable at(int step, int steps) {
        return (step % Math.min(450, steps / 4 + 1) == 0) ? this::large : this::small;
    }

    /** Inflicts a fault on one bot or a few requests: each kind once, then any. */
    private void small() {
        List<String> kinds = List.copyOf(this.small.keySet());
        inflict((this.smallSoFar < kinds.size()) ? kinds.get(this.smallSoFar++) : pick(kinds), this.small);
    }

    /** Inflicts a fault on everyone, each kind in turn. */
    private void large() {
        if (this.largeToCome.isEmpty()) {
            List<String> kinds = new ArrayList<>(this.large.keySet());
            Collections.shuffle(kinds, this.random);
            this.largeToCome.addAll(kinds);
        }
        inflict(this.largeToCome.remove(), this.large);
    }

    Map<String, Integer> counts() {
        return this.counts;
    }

    private void inflict(String kind, Map<String, Runnable> faults) {
        this.counts.merge(kind, 1, Integer::sum);
        faults.get(kind).run();
    }

    private void onLink(TestProxy proxy, Consumer<TestProxy.Link> fault) {
        List<TestProxy.Link> links = proxy.links();
        if (!links.isEmpty()) {
            fault.accept(pick(links));
        }
    }

    private void onConnected(Consumer<String> fault) {
        String player = pick(this.players);
        if (this.server.state().connectedPlayers().contains(player)) {
            fault.accept(player);
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get((int) (this.random.nextDouble() * choices.size()));
    }
}
