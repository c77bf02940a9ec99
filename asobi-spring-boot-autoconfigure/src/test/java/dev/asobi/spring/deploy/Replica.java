package dev.asobi.spring.deploy;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiFrameTap;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.ChatMessage;
import dev.asobi.spring.protocol.DirectMessage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.util.StringUtils;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketHttpHeaders;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.client.WebSocketClient;

/** One process of an application in virtual time, with a client of its own, a fleet, and a network that can be cut. */
final class Replica implements WebSocketClient, AsobiFrameTap {

    final List<String> handled = new CopyOnWriteArrayList<>();

    final AtomicInteger scheduledRuns = new AtomicInteger();

    final AtomicInteger signalsSent = new AtomicInteger();

    final ConfigurableApplicationContext context;

    private final List<WebSocketSession> sockets = new CopyOnWriteArrayList<>();

    private final WebSocketClient network;

    private volatile boolean isCut;

    Replica(Clients clients, String... properties) {
        this(clients, (context) -> {}, properties);
    }

    Replica(Clients clients, Consumer<GenericApplicationContext> more, String... properties) {
        this.network = (WebSocketClient) clients.server().clientBeans().get("asobiVirtualSockets");
        this.context = clients.start(
                (context) -> {
                    more.accept(context);
                    context.addBeanFactoryPostProcessor((beans) -> {
                        context.getDefaultListableBeanFactory().destroySingleton("asobiVirtualSockets");
                        beans.registerSingleton("asobiVirtualSockets", this);
                    });
                },
                List.of(Service.class, Npc.class),
                StringUtils.concatenateStringArrays(
                        new String[] {
                            "asobi.exclusive=true",
                            "asobi.auth.username=service",
                            "asobi.auth.password=" + Clients.PASSWORD,
                            "asobi.auth.register=true",
                            "asobi.fleets.npcs.size=3",
                            "asobi.fleets.npcs.secret=a-secret-that-is-long-enough-for-a-fleet"
                        },
                        properties));
    }

    AsobiClient own() {
        return this.context.getBean(AsobiClient.class);
    }

    AsobiFleet fleet() {
        return this.context.getBean(AsobiFleets.class).get("npcs");
    }

    /** Returns the own client, and then the bots. */
    List<AsobiClient> clients() {
        return Stream.concat(Stream.of(own()), fleet().bots().stream()).toList();
    }

    boolean isReady() {
        return clients().stream().allMatch((client) -> client.status().ready());
    }

    boolean isStandby() {
        return clients().stream().allMatch((client) -> client.status().standby());
    }

    long openSockets() {
        return this.sockets.stream().filter(WebSocketSession::isOpen).count();
    }

    /** Ends its sockets and refuses new ones. To the other processes, a cut that lasts is a crash. */
    void cut() {
        this.isCut = true;
        for (WebSocketSession socket : new ArrayList<>(this.sockets)) {
            try {
                socket.close();
            } catch (IOException ex) {
                throw new UncheckedIOException(ex);
            }
        }
        this.sockets.clear();
    }

    void mend() {
        this.isCut = false;
    }

    boolean isCut() {
        return this.isCut;
    }

    @Override
    public CompletableFuture<WebSocketSession> execute(WebSocketHandler handler, String uri, Object... variables) {
        return execute(handler, null, URI.create(uri));
    }

    @Override
    public CompletableFuture<WebSocketSession> execute(
            WebSocketHandler handler, @Nullable WebSocketHttpHeaders headers, URI uri) {
        if (this.isCut) {
            return CompletableFuture.failedFuture(new IOException("The network is cut"));
        }
        CompletableFuture<WebSocketSession> socket = this.network.execute(handler, headers, uri);
        socket.thenAccept((opened) -> {
            this.sockets.add(opened);
            if (this.isCut) {
                cut();
            }
        });
        return socket;
    }

    @Override
    public void tap(Event event) {
        if (event.kind() == Kind.SENT && String.valueOf(event.text()).contains("asobi-owner/")) {
            this.signalsSent.incrementAndGet();
        }
    }

    static class Service {

        private final Replica replica;

        Service(Replica replica) {
            this.replica = replica;
        }

        @AsobiListener("dm.message")
        void heard(DirectMessage message, AsobiFrame frame) {
            this.replica.handled.add(message.content() + (frame.redelivered() ? " again" : ""));
        }
    }

    @AsobiBot("npcs")
    static class Npc {

        private final Replica replica;

        Npc(Replica replica) {
            this.replica = replica;
        }

        @AsobiListener("dm.message")
        void heard(DirectMessage message) {
            this.replica.handled.add(message.content());
        }

        @AsobiListener("chat.message")
        void heard(ChatMessage message, AsobiClient bot) {
            this.replica.handled.add(bot.name() + " " + message.content());
        }

        @AsobiScheduled("1s")
        void think() {
            this.replica.scheduledRuns.incrementAndGet();
        }
    }
}
