package dev.asobi.sample.page;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiStatus;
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

    /**
     * A fleet, or the service's own client.
     *
     * @param acks the count of its meter {@code asobi.ack.lag}
     * @param totalLagMs the total of that meter
     * @param oldestInputMs the longest that any of its inputs has waited for an ack that has yet to come
     */
    record Group(String name, long ready, int size, long acks, double totalLagMs, long oldestInputMs) {

        static Group of(String name, List<AsobiClient> clients, @Nullable Timer lag) {
            List<AsobiStatus> statuses =
                    clients.stream().map(AsobiClient::status).toList();
            return new Group(
                    name,
                    statuses.stream().filter(AsobiStatus::ready).count(),
                    clients.size(),
                    (lag != null) ? lag.count() : 0,
                    (lag != null) ? lag.totalTime(TimeUnit.MILLISECONDS) : 0,
                    statuses.stream()
                            .mapToLong((status) -> status.oldestInput().toMillis())
                            .max()
                            .orElse(0));
        }
    }
}
