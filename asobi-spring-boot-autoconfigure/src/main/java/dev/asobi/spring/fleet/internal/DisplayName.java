package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.Topics;
import dev.asobi.spring.http.players.ProfileUpdate;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.ClientGroup;
import java.util.concurrent.atomic.AtomicBoolean;

/** Sets a bot's display name once it has connected. Registering could name neither a guest nor an older account. */
final class DisplayName {

    private final AtomicBoolean settled = new AtomicBoolean();

    private final DefaultAsobiClient client;

    private final String name;

    private final ClientGroup group;

    private DisplayName(DefaultAsobiClient client, String name, ClientGroup group) {
        this.client = client;
        this.name = name;
        this.group = group;
    }

    static void give(DefaultAsobiClient client, String name, ClientGroup group) {
        client.on(Topics.STATE, AsobiStateEvent.class, new DisplayName(client, name, group)::changed);
    }

    private void changed(AsobiStateEvent event) {
        if (event.state() == AsobiState.CONNECTED && this.settled.compareAndSet(false, true)) {
            this.client.blockingExecutor().execute(this::update);
        }
    }

    private void update() {
        try {
            this.client
                    .api()
                    .players()
                    .update(this.client.playerId(), ProfileUpdate.create().displayName(this.name));
        } catch (AsobiException ex) {
            this.settled.set(false);
            this.group
                    .log()
                    .warn(
                            "display name",
                            () ->
                                    "%s could not set its display name, and will try again when it next connects or moves. %s"
                                            .formatted(this.client.name(), ex.getMessage()));
        }
    }
}
