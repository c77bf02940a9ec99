package dev.asobi.sample.page;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiStatus;
import dev.asobi.spring.protocol.GameEntity;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * One moment of the game, as the service's own client sees it.
 *
 * @param place {@code world}, {@code match}, {@code queue} or {@code nowhere}
 * @param problem why the service's own client is not ready
 */
record Scene(String place, @Nullable String problem, List<Figure> figures, List<Group> groups) {

    /** An entity. Its name and role are whatever its player chose. */
    record Figure(
            String id, @Nullable String name, @Nullable String role, double x, double y) {

        static Figure of(GameEntity entity) {
            return new Figure(entity.id(), entity.text("name"), entity.text("role"), entity.x(), entity.y());
        }

        boolean hasPosition() {
            return Double.isFinite(this.x) && Double.isFinite(this.y);
        }
    }

    /** A fleet, or the service's own client, with the mean of its members' latest ack lag. */
    record Group(
            String name, long ready, int size, @Nullable Double ackLagMs) {

        static Group of(String name, List<AsobiClient> clients) {
            List<AsobiStatus> ready = clients.stream()
                    .map(AsobiClient::status)
                    .filter(AsobiStatus::ready)
                    .toList();
            OptionalDouble lag = ready.stream()
                    .map(AsobiStatus::ackLag)
                    .filter(Objects::nonNull)
                    .mapToLong(Duration::toMillis)
                    .average();
            return new Group(name, ready.size(), clients.size(), lag.isPresent() ? lag.getAsDouble() : null);
        }
    }
}
