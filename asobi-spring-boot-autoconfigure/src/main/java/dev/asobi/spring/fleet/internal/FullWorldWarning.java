package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.client.internal.dispatch.Topics;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.logging.LogText;

/** Warns once when a fleet that simply joins a world takes its last seat. One listener serves all of the fleet's bots. */
final class FullWorldWarning {

    private FullWorldWarning() {}

    static Listener of(ClientGroup fleet) {
        return new Listener(Topics.of("world.joined"), (delivery, topic) -> {
            WorldInfo world = delivery.require(WorldInfo.class, topic);
            if (world.maxPlayers() > 1 && world.playerCount() >= world.maxPlayers()) {
                fleet.log()
                        .warnOnce(
                                "full world",
                                () ->
                                        ("Fleet %s has taken the last of the %d seats in a world of %s, so the next person will land in"
                                                        + " another. To keep seats free, use 'populate' in place of 'join'")
                                                .formatted(
                                                        fleet.name(),
                                                        world.maxPlayers(),
                                                        LogText.of(String.valueOf(world.mode()))));
            }
        });
    }
}
