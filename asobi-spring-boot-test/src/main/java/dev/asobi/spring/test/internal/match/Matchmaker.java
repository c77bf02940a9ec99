package dev.asobi.spring.test.internal.match;

import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.game.Lobby;
import dev.asobi.spring.test.internal.game.Mode;
import dev.asobi.spring.test.internal.game.Place;
import dev.asobi.spring.test.internal.net.Command;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Refusal;
import dev.asobi.spring.test.internal.time.Timers;
import dev.asobi.spring.test.internal.world.World;
import dev.asobi.spring.test.internal.world.Worlds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The queues. Once a second it groups tickets by arrival or by skill, whether or not their players are connected. */
public final class Matchmaker {

    private static final long TICK_MILLIS = 1000;

    private static final long MAX_WAIT_MILLIS = 60_000;

    private static final int TICKS_BETWEEN_BOTS = 8;

    private static final int MAX_ATTEMPTS = 3;

    private static final long DEFAULT_SKILL = 1000;

    private final Map<String, Ticket> tickets = new LinkedHashMap<>();

    private final GameHost host;
    private final Worlds worlds;
    private final Matches matches;

    private Timers.Timer timer = Timers.Timer.NONE;

    private long ticks;

    /** When each mode's tickets were taken, as of the latest tick. An operator sees this, and not the live queue. */
    private Map<String, LongSummaryStatistics> sample = Map.of();

    private long sampledAt;

    public Matchmaker(GameHost host, Worlds worlds, Matches matches) {
        this.host = host;
        this.worlds = worlds;
        this.matches = matches;
    }

    public Set<String> queuedPlayers() {
        return this.tickets.values().stream().map((ticket) -> ticket.playerId).collect(Collectors.toUnmodifiableSet());
    }

    /** Returns a row for each mode that had tickets at the latest tick. */
    public List<ObjectNode> queues() {
        long now = this.host.timers.now();
        return this.sample.entrySet().stream()
                .map((queue) -> Json.object("mode", queue.getKey())
                        .put("waiting", queue.getValue().getCount())
                        .put("oldest_wait_ms", now - queue.getValue().getMin())
                        .put("average_wait_ms", now - (long) queue.getValue().getAverage()))
                .toList();
    }

    public ObjectNode totals() {
        long age = this.host.timers.now() - this.sampledAt;
        long waiting = this.sample.values().stream()
                .mapToLong(LongSummaryStatistics::getCount)
                .sum();
        return Json.object("waiting", waiting)
                .put("modes", this.sample.size())
                .put("sampled_at", this.host.timers.epochMillis() - age)
                .put("age_ms", age);
    }

    private void takeSample() {
        this.sampledAt = this.host.timers.now();
        this.sample = this.tickets.values().stream()
                .collect(Collectors.groupingBy(
                        (ticket) -> ticket.mode.name(),
                        TreeMap::new,
                        Collectors.summarizingLong((ticket) -> ticket.submittedAt)));
    }

    public void addTo(Map<String, Consumer<Command>> commands) {
        commands.put("matchmaker.add", this::add);
        commands.put("matchmaker.remove", this::remove);
    }

    public void start() {
        takeSample();
        this.timer = this.host.timers.every(TICK_MILLIS, this::tick);
    }

    public void clear() {
        this.timer.cancel();
        this.tickets.clear();
        takeSample();
    }

    private void add(Command command) {
        Mode mode = this.host.game.mode(
                command.object().has("mode") ? command.object().path("mode").stringValue("") : "default");
        if (mode == null) {
            throw ErrorCode.UNKNOWN_MODE.refusal().with("type", "matchmaker.add");
        }
        Optional<Ticket> existing = this.tickets.values().stream()
                .filter(ticket -> ticket.mode.name().equals(mode.name()) && ticket.playerId.equals(command.playerId()))
                .findFirst();
        JsonNode skill = command.object().path("properties").path("skill");
        Ticket ticket = existing.orElseGet(
                () -> enqueue(command.playerId(), mode, skill.isLong() ? skill.longValue() : DEFAULT_SKILL));
        command.reply(
                "matchmaker.queued",
                Json.object("ticket_id", ticket.id)
                        .put("status", "pending")
                        .put("already_queued", existing.isPresent())
                        .put("players_needed", mode.matchSize()));
    }

    private void remove(Command command) {
        Ticket ticket = this.tickets.get(command.selector("ticket_id"));
        if (ticket == null || !ticket.playerId.equals(command.playerId())) {
            Refusal refusal = (ticket == null) ? ErrorCode.failed("not_found") : ErrorCode.NOT_OWNER.refusal();
            throw refusal.with("type", "matchmaker.remove");
        }
        this.tickets.remove(ticket.id);
        command.reply("matchmaker.removed", Json.success());
    }

    private Ticket enqueue(String playerId, Mode mode, long skill) {
        Ticket ticket =
                new Ticket(this.host.ids.next(), playerId, mode, skill, this.host.timers.now(), new AtomicInteger());
        this.tickets.put(ticket.id, ticket);
        return ticket;
    }

    private void tick() {
        for (Ticket ticket : List.copyOf(this.tickets.values())) {
            if (waited(ticket) > MAX_WAIT_MILLIS) {
                this.tickets.remove(ticket.id);
                push(ticket, "match.matchmaker_expired", Json.object("ticket_id", ticket.id));
            }
        }
        boolean addBots = ++this.ticks % TICKS_BETWEEN_BOTS == 0;
        for (Mode mode : this.host.game.modes()) {
            group(mode);
            if (addBots) {
                fillWithBots(mode);
            }
        }
        takeSample();
    }

    private List<Ticket> queue(Mode mode) {
        return this.tickets.values().stream()
                .filter((ticket) -> ticket.mode.name().equals(mode.name()))
                .toList();
    }

    private void group(Mode mode) {
        List<Ticket> queue = new ArrayList<>(queue(mode));
        if (mode.skillBased()) {
            queue.sort(Comparator.comparingLong((ticket) -> ticket.skill));
        }
        int first = 0;
        while (first + mode.matchSize() <= queue.size()) {
            List<Ticket> group = queue.subList(first, first + mode.matchSize());
            boolean fits = !mode.skillBased() || isWithinSkillWindow(group.get(0), group.get(group.size() - 1));
            if (fits) {
                form(mode, group);
            }
            first += fits ? group.size() : 1;
        }
    }

    /** The window is 200 points, and 50 more for each five seconds that the weakest has waited. */
    private boolean isWithinSkillWindow(Ticket weakest, Ticket strongest) {
        return strongest.skill - weakest.skill <= 200 + 50 * (waited(weakest) / 5000);
    }

    private void fillWithBots(Mode mode) {
        Mode.Bots bots = mode.bots();
        int queued = queue(mode).size();
        if (bots == null || queued == 0) {
            return;
        }
        for (int i = 0; i < Math.min(bots.fillTo(), mode.maxPlayers()) - queued; i++) {
            String name = (i < bots.names().size()) ? bots.names().get(i) : Integer.toString(i + 1);
            enqueue(MatchBots.newId(name, this.host.random), mode, DEFAULT_SKILL);
        }
    }

    /** A player whom the script refuses is told of the match all the same. */
    private void form(Mode mode, List<Ticket> group) {
        List<String> players = group.stream().map((ticket) -> ticket.playerId).toList();
        Place place = (mode.world() != null)
                ? this.worlds.create(mode, this.host.ids.next(), new World.Origin(null, true, List.of()))
                : this.matches.create(mode);
        if (place == null && mode.world() == null && group.get(0).attempts.incrementAndGet() < MAX_ATTEMPTS) {
            return;
        }
        for (Ticket ticket : group) {
            this.tickets.remove(ticket.id);
            if (place == null) {
                push(ticket, "match.matchmaker_failed", Json.object("reason", "match_start_failed"));
                continue;
            }
            Lobby.ignoringRefusal(() -> place.join(ticket.playerId, Json.object()));
            ObjectNode matched = (place instanceof World)
                    ? Json.object("player_ids", players).put("mode", mode.name())
                    : Json.object("players", players);
            push(ticket, "match.matched", matched.put("match_id", place.id));
        }
        if (place instanceof Match match && mode.bots() != null) {
            match.bots.startSeatedBots();
        }
    }

    private long waited(Ticket ticket) {
        return this.host.timers.now() - ticket.submittedAt;
    }

    private void push(Ticket ticket, String type, JsonNode payload) {
        this.host.sessions.push(ticket.playerId, Frame.of(type, payload));
    }

    /** @param attempts how often a match that it led has failed to start */
    private record Ticket(
            String id, String playerId, Mode mode, long skill, long submittedAt, AtomicInteger attempts) {}
}
