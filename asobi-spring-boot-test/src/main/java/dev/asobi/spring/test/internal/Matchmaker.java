package dev.asobi.spring.test.internal;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** The queues. Once a second it groups tickets in order of arrival, whether or not their players are connected. */
public final class Matchmaker {

    private static final long TICK_MILLIS = 1000;

    private static final long MAX_WAIT_MILLIS = 60_000;

    private final Map<String, Ticket> tickets = new LinkedHashMap<>();

    private final Backend backend;

    private Timers.Timer timer = Timers.Timer.NONE;

    Matchmaker(Backend backend) {
        this.backend = backend;
    }

    public Set<String> queuedPlayers() {
        return this.tickets.values().stream().map(Ticket::playerId).collect(Collectors.toUnmodifiableSet());
    }

    void addTo(Map<String, Consumer<Command>> commands) {
        commands.put("matchmaker.add", this::add);
        commands.put("matchmaker.remove", this::remove);
    }

    void start() {
        this.timer = this.backend.timers().every(TICK_MILLIS, this::tick);
    }

    void clear() {
        this.timer.cancel();
        this.tickets.clear();
    }

    private void add(Command command) {
        Mode mode = Mode.named(command.object().path("mode").stringValue(""));
        if (mode == null) {
            throw ErrorCode.UNKNOWN_MODE.refusal().with("type", "matchmaker.add");
        }
        Optional<Ticket> existing = this.tickets.values().stream()
                .filter(ticket -> ticket.mode() == mode && ticket.playerId().equals(command.playerId()))
                .findFirst();
        Ticket ticket = existing.orElseGet(() -> new Ticket(
                UUID.randomUUID().toString(),
                command.playerId(),
                mode,
                this.backend.timers().now()));
        this.tickets.put(ticket.id(), ticket);
        command.reply(
                "matchmaker.queued",
                Json.object("ticket_id", ticket.id())
                        .put("status", "pending")
                        .put("already_queued", existing.isPresent())
                        .put("players_needed", mode.matchSize));
    }

    private void remove(Command command) {
        Ticket ticket = this.tickets.get(command.selector("ticket_id"));
        if (ticket == null || !ticket.playerId().equals(command.playerId())) {
            Refusal refusal = (ticket == null) ? ErrorCode.failed("not_found") : ErrorCode.NOT_OWNER.refusal();
            throw refusal.with("type", "matchmaker.remove");
        }
        this.tickets.remove(ticket.id());
        command.reply("matchmaker.removed", Json.success());
    }

    private void tick() {
        for (Mode mode : Mode.values()) {
            List<Ticket> queue = this.tickets.values().stream()
                    .filter(ticket -> ticket.mode() == mode)
                    .toList();
            for (int end = mode.matchSize; end <= queue.size(); end += mode.matchSize) {
                List<Ticket> group = queue.subList(end - mode.matchSize, end);
                group.forEach(ticket -> this.tickets.remove(ticket.id()));
                form(mode, group.stream().map(Ticket::playerId).toList());
            }
        }
        for (Ticket ticket : List.copyOf(this.tickets.values())) {
            if (this.backend.timers().now() - ticket.submittedAt() > MAX_WAIT_MILLIS) {
                this.tickets.remove(ticket.id());
                this.backend
                        .sessions()
                        .push(
                                ticket.playerId(),
                                Frame.of("match.matchmaker_expired", Json.object("ticket_id", ticket.id())));
            }
        }
    }

    private void form(Mode mode, List<String> players) {
        ObjectNode matched;
        if (mode.isWorld()) {
            World world = this.backend.worlds().create(mode, null);
            players.forEach(
                    playerId -> world.join(playerId, this.backend.sessions().newest(playerId)));
            matched = Json.object("player_ids", players)
                    .put("match_id", world.id())
                    .put("mode", mode.id());
        } else {
            Match match = this.backend.matches().create(mode);
            players.forEach(playerId -> match.join(playerId, Json.object()));
            matched = Json.object("players", players).put("match_id", match.id());
        }
        Frame frame = Frame.of("match.matched", matched);
        players.forEach(playerId -> this.backend.sessions().push(playerId, frame));
    }

    private record Ticket(String id, String playerId, Mode mode, long submittedAt) {}
}
