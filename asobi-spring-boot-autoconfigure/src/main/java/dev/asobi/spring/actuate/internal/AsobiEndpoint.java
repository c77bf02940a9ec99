package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.actuate.internal.BotListing.Query;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.navigation.internal.Rectangle;
import dev.asobi.spring.recorder.internal.Tape;
import dev.asobi.spring.routine.internal.ManualWalk;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ServerBeans;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.util.Assert;

/**
 * Shows each server's client, fleets and bots. Resizing, recording and walking need
 * {@code management.endpoint.asobi.access=unrestricted}.
 */
@Endpoint(id = "asobi", defaultAccess = Access.READ_ONLY)
public class AsobiEndpoint {

    private static final int OVERVIEW_BOTS = 100;

    private static final int PAGE_SIZE = 1000;

    private final ServerBeans beans;

    private final boolean writable;

    public AsobiEndpoint(ServerBeans beans, EndpointAccessResolver access) {
        this.beans = beans;

        this.writable = access.accessFor(EndpointId.of("asobi"), Access.READ_ONLY) == Access.UNRESTRICTED;
    }

    @ReadOperation
    public Map<String, Object> overview(
            @Nullable String search, @Nullable Boolean troubleFirst, @Nullable Integer offset) {
        Query query = Query.of(search, troubleFirst, offset, OVERVIEW_BOTS);
        Report servers = new Report();
        this.beans.others().forEach((name) -> servers.put(name, report(deployment(name), query)));
        return report(deployment(null), query)
                .with("servers", servers.isEmpty() ? null : servers)
                .with("writable", this.writable);
    }

    @ReadOperation
    public @Nullable Map<String, Object> fleet(
            @Selector String name, @Nullable Integer offset, @Nullable String server) {
        Query query = Query.of(null, null, offset, PAGE_SIZE);
        return find(name, server)
                .map((fleet) -> report(deployment(server), fleet, query))
                .orElse(null);
    }

    @ReadOperation
    public @Nullable Map<String, Object> bot(
            @Selector String name,
            @Selector int index,
            @Nullable Long after,
            @Nullable String filter,
            @Nullable String area,
            @Nullable String server) {
        Rectangle walls = (area != null) ? withBadRequest(() -> NavigationReport.parseArea(area)) : null;
        long since = (after != null) ? after : 0;
        String words = (filter != null) ? filter : "";
        return find(name, index, server)
                .map((client) -> BotReport.of(client, namesByPlayerId(server), since, words, walls))
                .orElse(null);
    }

    @ReadOperation(produces = "application/jsonl")
    public byte @Nullable [] tape(
            @Selector String name, @Selector int index, @Selector String part, @Nullable String server) {
        return find(name, index, server)
                .filter((client) -> part.equals("tape"))
                .map((client) -> withBadRequest(() -> {
                    Tape tape = client.recorder().tape();
                    Assert.notNull(
                            tape,
                            () -> client.name()
                                    + " keeps no frames: set asobi.recorder.frames, or switch its recorder on");
                    return tape.toJsonLines();
                }))
                .orElse(null);
    }

    @WriteOperation
    public Map<String, Object> resize(@Selector String name, int size, @Nullable String server) {
        return withBadRequest(() -> {
            AsobiFleet fleet = deployment(server).fleets().get(name);
            fleet.resize(size);
            return Report.of(fleet, fleet.bots().size(), fleet.readyCount());
        });
    }

    @WriteOperation
    public Map<String, Object> record(@Selector String name, @Selector int index, int frames, @Nullable String server) {
        return withBadRequest(() -> {
            DefaultAsobiClient client = require(name, index, server);
            client.recorder().keep(frames);
            return Map.of("name", client.name(), "recording", frames);
        });
    }

    /** Sends a bot to a point, and answers at once. The bot's report tells how the walk goes. */
    @WriteOperation
    public Map<String, Object> walk(
            @Selector String name,
            @Selector int index,
            @Selector String part,
            double x,
            double y,
            @Nullable String server) {
        return withBadRequest(() -> {
            Assert.isTrue(part.equals("walk"), "The only action on a bot is 'walk'");
            DefaultAsobiClient client = require(name, index, server);
            ManualWalk.start(client, new Point(x, y));
            return Map.of("name", client.name(), "x", x, "y", y);
        });
    }

    private DefaultAsobiClient require(String name, int index, @Nullable String server) {
        return find(name, index, server)
                .orElseThrow(() -> new IllegalArgumentException("This process runs no such bot"));
    }

    private Deployment deployment(@Nullable String server) {
        return withBadRequest(() -> this.beans.of((server != null) ? server : ""))
                .require(Deployment.class);
    }

    private Map<String, String> namesByPlayerId(@Nullable String server) {
        Map<String, String> names = new HashMap<>();
        for (AsobiClient client : deployment(server).socketClients()) {
            if (client instanceof DefaultAsobiClient actual && actual.knownPlayerId() != null) {
                names.put(actual.knownPlayerId(), client.name());
            }
        }
        return names;
    }

    private Optional<AsobiFleet> find(String name, @Nullable String server) {
        return deployment(server).fleets().all().stream()
                .filter((fleet) -> fleet.name().equals(name))
                .findFirst();
    }

    /** The service's own client is the only member of {@code default}. */
    private Optional<DefaultAsobiClient> find(String name, int index, @Nullable String server) {
        if (name.equals(ClientGroup.DEFAULT) && index == 0) {
            return Optional.ofNullable(deployment(server).socketClient());
        }
        return find(name, server)
                .flatMap((fleet) -> fleet.bot(index))
                .filter(DefaultAsobiClient.class::isInstance)
                .map(DefaultAsobiClient.class::cast);
    }

    private static Report report(Deployment server, Query query) {
        AsobiClient client = server.socketClient();
        Report own =
                (client != null) ? BotListing.entry(client).with("ackLag", ackLag(server, ClientGroup.DEFAULT)) : null;
        Report fleets = new Report();
        server.fleets().all().forEach((fleet) -> fleets.put(fleet.name(), report(server, fleet, query)));
        return new Report()
                .with("url", server.server().toString())
                .with("client", own)
                .with("fleets", fleets)
                .with("unreachable", BotListing.outageReason(server.socketClients()));
    }

    private static Report report(Deployment server, AsobiFleet fleet, Query query) {
        List<AsobiClient> bots = fleet.bots();
        BotListing listing = new BotListing(bots);
        Report report = Report.of(fleet, bots.size(), listing.ready())
                .with("ackLag", ackLag(server, fleet.name()))
                .with("oldestInputMs", listing.oldestInputMillis());
        return listing.addPage(report, query);
    }

    private static @Nullable Map<String, Number> ackLag(Deployment server, String group) {
        return server.runtime().group(group).meters().ackLag();
    }

    /** Turns a bad argument into a 400 response. */
    private static <T> T withBadRequest(Supplier<T> step) {
        try {
            return step.get();
        } catch (IllegalArgumentException ex) {
            String problem = String.valueOf(ex.getMessage());
            throw new InvalidEndpointRequestException(problem, problem, ex);
        }
    }
}
