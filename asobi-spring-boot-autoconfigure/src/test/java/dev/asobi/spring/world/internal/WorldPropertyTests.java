package dev.asobi.spring.world.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.internal.WireSamples.BinaryTick;
import dev.asobi.spring.world.EntityChange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** A small world changes at random. Each zone's frames keep their order, and nothing else does. */
class WorldPropertyTests {

    private static final int ZONES = 4;

    @Property(seed = "4", tries = 300)
    void anyInterleavingGivesEveryBotTheTrueView(@ForAll Random random, @ForAll boolean binary, @ForAll boolean lossy) {
        List<Feed> feeds = IntStream.range(0, ZONES)
                .mapToObj((zone) -> new Feed(zone, binary))
                .toList();
        Map<String, Integer> truth = play(feeds, random);
        TickReceiver first = new TickReceiver();

        for (TickReceiver bot : List.of(first, first.neighbour(), first.neighbour())) {
            Map<String, Integer> told = new HashMap<>();
            EntityTracker tracker = new EntityTracker();
            BiConsumer<String, EntityChange> events = (topic, change) -> tell(told, topic, change);
            long now = 0;
            for (Consumer<TickReceiver> frame : interleave(feeds, random, lossy)) {
                frame.accept(bot);
                now += random.nextInt(100_000_000);
                tracker.advance(bot.view(), now, events);
                assertThat(told).containsAllEntriesOf(bot.positions());
                assertThat(bot.view().self()).isEqualTo(bot.view().get("me"));
            }
            assertThat(lossy || bot.model.needingResync().isEmpty()).isTrue();
            bot.model
                    .needingResync()
                    .forEach((zone) -> feeds.get(zone.x()).keyframe().accept(bot));
            tracker.advance(bot.view(), now, events);
            tracker.advance(bot.view(), now + EntityTracker.GRACE_NANOS, events);

            assertThat(bot.positions()).isEqualTo(truth).isEqualTo(told);
        }
    }

    private static void tell(Map<String, Integer> told, String topic, EntityChange change) {
        GameEntity entity = change.entity();
        boolean gone = topic.equals(EntityTracker.GONE);
        Integer known = gone ? told.remove(entity.id()) : told.put(entity.id(), (int) entity.x());
        GameEntity expected = gone ? entity : change.previous();
        assertThat(known).isEqualTo((expected != null) ? (Integer) (int) expected.x() : null);
    }

    private static Map<String, Integer> play(List<Feed> feeds, Random random) {
        Map<String, Integer> truth = new HashMap<>();
        Map<String, Feed> homes = new HashMap<>();
        for (int x = 0; x < 60; x++) {
            String id = List.of("me", "b", "c", "d", "e", "f").get(random.nextInt(6));
            Feed from = homes.remove(id);
            Feed to = (from != null && random.nextBoolean()) ? from : feeds.get(random.nextInt(ZONES));
            boolean dies = random.nextInt(10) == 0;
            if (from != null && (dies || to != from)) {
                from.remove(id);
                truth.remove(id);
            }
            if (!dies) {
                to.put(id, x);
                homes.put(id, to);
                truth.put(id, x);
            }
            if (random.nextBoolean()) {
                feeds.get(random.nextInt(ZONES)).broadcast();
            }
        }
        // A loss shows only when something follows it.
        for (int round = 0; round <= WorldModel.FRAMES_BEFORE_RESYNC; round++) {
            feeds.forEach(Feed::broadcast);
        }
        return truth;
    }

    /** Subscribes to each zone at a random point, and then repeats frames, and perhaps loses some. */
    private static List<Consumer<TickReceiver>> interleave(List<Feed> feeds, Random random, boolean lossy) {
        List<Deque<Consumer<TickReceiver>>> queues = new ArrayList<>();
        for (Feed feed : feeds) {
            Deque<Consumer<TickReceiver>> queue = new ArrayDeque<>();
            int quietFrom = feed.deltas.size() - WorldModel.FRAMES_BEFORE_RESYNC;
            int joined = random.nextInt(quietFrom);
            for (int index = joined; index < feed.deltas.size(); index++) {
                Consumer<TickReceiver> frame = ((index == joined) ? feed.keyframes : feed.deltas).get(index);
                int copies = (lossy && index < quietFrom && random.nextInt(6) == 0) ? 0 : 1 + random.nextInt(5) / 4;
                queue.addAll(Collections.nCopies(copies, frame));
            }
            queues.add(queue);
        }
        List<Consumer<TickReceiver>> order = new ArrayList<>();
        while (!queues.isEmpty()) {
            order.add(queues.get(random.nextInt(queues.size())).remove());
            queues.removeIf(Deque::isEmpty);
        }
        return order;
    }

    /** The server's side of one zone. */
    private static final class Feed {

        private final List<Consumer<TickReceiver>> deltas = new ArrayList<>();

        private final List<Consumer<TickReceiver>> keyframes = new ArrayList<>();

        private final Map<String, Integer> positions = new HashMap<>();

        private final Map<String, Integer> slots = new HashMap<>();

        private final Map<Integer, Integer> generations = new HashMap<>();

        private final List<String> words = new ArrayList<>();

        private final int zone;

        private final boolean binary;

        private BinaryTick bytes;

        Feed(int zone, boolean binary) {
            this.zone = zone;
            this.binary = binary;
            this.bytes = new BinaryTick(zone, 1L, false);
        }

        void put(String id, int x) {
            boolean known = this.positions.put(id, x) != null;
            this.words.add((known ? "u " : "a ") + id + " " + x);
            if (known) {
                this.bytes.update(this.slots.get(id), this.generations.get(this.slots.get(id)), x);
                return;
            }
            int slot = IntStream.iterate(0, (next) -> next + 1)
                    .filter((free) -> !this.slots.containsValue(free))
                    .findFirst()
                    .orElseThrow();
            this.slots.put(id, slot);
            this.bytes.add(slot, this.generations.merge(slot, 1, Integer::sum), id, x);
        }

        void remove(String id) {
            this.positions.remove(id);
            int slot = this.slots.remove(id);
            this.words.add("r " + id);
            this.bytes.remove(slot, this.generations.get(slot));
        }

        void broadcast() {
            long sequence = this.deltas.size() + 1;
            String[] updates = this.words.toArray(String[]::new);
            BinaryTick delta = this.bytes;
            this.deltas.add(
                    this.binary ? (bot) -> bot.binary(delta) : (bot) -> bot.delta(this.zone, sequence, updates));
            this.keyframes.add(keyframe());
            this.words.clear();
            this.bytes = new BinaryTick(this.zone, sequence + 1, false);
        }

        Consumer<TickReceiver> keyframe() {
            long sequence = this.deltas.size();
            BinaryTick all = new BinaryTick(this.zone, sequence, true);
            this.slots.forEach((id, slot) -> all.add(slot, this.generations.get(slot), id, this.positions.get(id)));
            String[] adds = this.positions.entrySet().stream()
                    .map((entry) -> "a " + entry.getKey() + " " + entry.getValue())
                    .toArray(String[]::new);
            return this.binary ? (bot) -> bot.binary(all) : (bot) -> bot.keyframe(this.zone, sequence, adds);
        }
    }
}
