package dev.asobi.sample.page;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.GameEntity;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One moment of the game, as the service's own client sees it.
 *
 * @param place {@code world}, {@code match}, {@code queue} or {@code nowhere}
 * @param problem why health is down, if it is
 * @param managementPort Actuator's port, if it has one of its own
 */
record Scene(
        String place,
        @Nullable String problem,
        List<Figure> figures,
        List<Group> groups,
        @Nullable Integer managementPort) {

    /** An entity. Its role is whatever its player chose, and so is its name unless it is one of our clients. */
    record Figure(
            String id, @Nullable String name, @Nullable String role, boolean ours, double x, double y) {

        static Figure of(GameEntity entity, @Nullable String client) {
            String name = (client != null) ? client : entity.text("name");
            return new Figure(entity.id(), name, entity.text("role"), client != null, entity.x(), entity.y());
        }

        boolean hasPosition() {
            return Double.isFinite(this.x) && Double.isFinite(this.y);
        }
    }

    /** A fleet, or the service's own client, with the mean of its meter {@code asobi.ack.lag}. */
    record Group(
            String name, long ready, int size, @Nullable Double ackLagMs) {

        static Group of(String name, List<AsobiClient> clients, @Nullable Timer lag) {
            long ready =
                    clients.stream().filter((client) -> client.status().ready()).count();
            Double mean = (lag != null && lag.count() > 0) ? lag.mean(TimeUnit.MILLISECONDS) : null;
            return new Group(name, ready, clients.size(), mean);
        }
    }
}
