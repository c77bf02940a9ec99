package dev.asobi.spring.faults;

import dev.asobi.spring.support.TestProxy;
import dev.asobi.spring.test.EmbeddedAsobiServer;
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

    private static final int LONGEST_STALL_MILLIS = 12_000;

    private final Map<String, Integer> counts = new TreeMap<>();

    private final Map<String, Runnable> small = new LinkedHashMap<>();

    private final Map<String, Runnable> large = new LinkedHashMap<>();

    private final Deque<String> largeToCome = new ArrayDeque<>();

    private final Random random;

    private final TestProxy proxy;

    private int smallSoFar;

    Mayhem(long seed, EmbeddedAsobiServer server, TestProxy proxy, List<String> players, List<String> settlers) {
        this.random = new Random(seed);
        this.proxy = proxy;
        this.small.put("cut", () -> onLink(TestProxy.Link::cut));
        this.small.put(
                "stall",
                () -> onLink((link) -> link.stall(Duration.ofMillis(this.random.nextInt(LONGEST_STALL_MILLIS)))));
        this.small.put("half-close", () -> onLink((link) -> link.halfClose(this.random.nextBoolean())));
        this.small.put("fragment", () -> onLink((link) -> link.fragment(this.random.nextLong())));
        this.small.put("lose a frame", () -> server.faults().loseNextTick(pick(settlers)));
        this.small.put("expire a token", () -> server.faults().expireAccessTokens(pick(players)));
        this.small.put("429", () -> server.stub((request) -> true).status(429).times(1 + this.random.nextInt(5)));
        this.small.put("503", () -> server.stub((request) -> true).status(503).times(1 + this.random.nextInt(5)));
        this.large.put("restart", server::restart);
        this.large.put("cut all", () -> proxy.links().forEach(TestProxy.Link::cut));
        this.large.put("expire all tokens", server.faults()::expireAllTokens);
    }

    /** Inflicts a fault on one bot or a few requests: each kind once, then any. */
    void small() {
        List<String> kinds = List.copyOf(this.small.keySet());
        inflict((this.smallSoFar < kinds.size()) ? kinds.get(this.smallSoFar++) : pick(kinds), this.small);
    }

    /** Inflicts a fault on everyone, each kind in turn. */
    void large() {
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

    private void onLink(Consumer<TestProxy.Link> fault) {
        List<TestProxy.Link> links = this.proxy.links();
        if (!links.isEmpty()) {
            fault.accept(pick(links));
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get((int) (this.random.nextDouble() * choices.size()));
    }
}
