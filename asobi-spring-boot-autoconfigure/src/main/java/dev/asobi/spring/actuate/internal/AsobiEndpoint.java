package dev.asobi.spring.actuate.internal;

import static dev.asobi.spring.actuate.internal.ClientReport.putIfKnown;

import dev.asobi.spring.actuate.internal.BotListing.Query;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.navigation.internal.Rectangle;
import dev.asobi.spring.recorder.internal.Tape;
import dev.asobi.spring.routine.internal.ManualWalk;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ServerBeans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
        Map<String, Object> overview = report(this.beans, query);
        Map<String, Object> servers = new LinkedHashMap<>();
        this.beans.others().forEach((name) -> servers.put(name, report(this.beans.of(name), query)));
        putIfKnown(overview, "servers", servers.isEmpty() ? null : servers);
        overview.put("writable", this.writable);
        return overview;
    }

    @ReadOperation
    public @Nullable Map<String, Object> fleet(
            @Selector String name, @Nullable Integer offset, @Nullable String server) {
        Query query = Query.of(null, null, offset, PAGE_SIZE);
        return find(name, server)
                .map((fleet) -> report(server(server), fleet, query))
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
        return find(name, index, server)
                .map((client) -> BotReport.of(
                        client, deployment(server(server)).namesByPlayerId(), FrameQuery.of(after, filter), walls))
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
            AsobiFleet fleet = deployment(server(server)).fleets().get(name);
            fleet.resize(size);
            return ClientReport.of(fleet, fleet.bots(), fleet.readyCount());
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

    private ServerBeans server(@Nullable String name) {
        return withBadRequest(() -> this.beans.of(Objects.requireNonNullElse(name, "")));
    }

    private static Deployment deployment(ServerBeans server) {
        return Objects.requireNonNull(server.own(Deployment.class));
    }

    private Optional<AsobiFleet> find(String name, @Nullable String server) {
        return deployment(server(server)).fleets().all().stream()
                .filter((fleet) -> fleet.name().equals(name))
                .findFirst();
    }

    /** The service's own client is the only member of {@code default}. */
    private Optional<DefaultAsobiClient> find(String name, int index, @Nullable String server) {
        if (name.equals(ClientGroup.DEFAULT) && index == 0) {
            return Optional.ofNullable(deployment(server(server)).socketClient());
        }
        return find(name, server)
                .flatMap((fleet) -> fleet.bot(index))
                .filter(DefaultAsobiClient.class::isInstance)
                .map(DefaultAsobiClient.class::cast);
    }

    private Map<String, Object> report(ServerBeans server, Query query) {
        Deployment deployment = deployment(server);
        List<AsobiClient> clients = new ArrayList<>();
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("url", deployment.server().toString());
        AsobiClient client = deployment.socketClient();
        if (client != null) {
            Map<String, Object> own = BotListing.entry(client);
            putIfKnown(own, "ackLag", ackLag(server, ClientGroup.DEFAULT));
            report.put("client", own);
            clients.add(client);
        }
        Map<String, Object> fleets = new LinkedHashMap<>();
        for (AsobiFleet fleet : deployment.fleets().all()) {
            fleets.put(fleet.name(), report(server, fleet, query));
            clients.addAll(fleet.bots());
        }
        report.put("fleets", fleets);
        putIfKnown(report, "unreachable", BotListing.outageReason(clients));
        return report;
    }

    private Map<String, Object> report(ServerBeans server, AsobiFleet fleet, Query query) {
        List<AsobiClient> bots = fleet.bots();
        BotListing listing = new BotListing(bots);
        Map<String, Object> report = ClientReport.of(fleet, bots, listing.ready());
        putIfKnown(report, "ackLag", ackLag(server, fleet.name()));
        report.put("oldestInputMs", listing.oldestInputMillis());
        listing.addPage(report, query);
        return report;
    }

    private static @Nullable Map<String, Number> ackLag(ServerBeans server, String group) {
        return Objects.requireNonNull(server.own(ServerRuntime.class))
                .group(group)
                .meters()
                .ackLag();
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
