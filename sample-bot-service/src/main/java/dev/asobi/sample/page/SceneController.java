package dev.asobi.sample.page;

import dev.asobi.sample.page.Scene.Figure;
import dev.asobi.sample.page.Scene.Group;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.core.env.Environment;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves the scene, which the home page polls. The page cannot ask Actuator, which may be on another port. */
@RestController
class SceneController {

    private final AsobiClient client;

    private final AsobiFleets fleets;

    private final HealthIndicator health;

    private final MeterRegistry meters;

    private final Environment environment;

    SceneController(
            AsobiClient client,
            AsobiFleets fleets,
            @Qualifier("asobiHealthIndicator") HealthIndicator health,
            MeterRegistry meters,
            Environment environment) {
        this.client = client;
        this.fleets = fleets;
        this.health = health;
        this.meters = meters;
        this.environment = environment;
    }

    @GetMapping("/scene")
    Scene scene() {
        List<AsobiClient> clients = new ArrayList<>(List.of(this.client));
        List<Group> groups = new ArrayList<>(List.of(group(this.client.name(), clients)));
        this.fleets.all().forEach((fleet) -> {
            clients.addAll(fleet.bots());
            groups.add(group(fleet.name(), fleet.bots()));
        });
        AsobiPlace place = this.client.status().place();
        return new Scene(
                (place != null) ? place.kind().name().toLowerCase(Locale.ROOT) : "nowhere",
                problem(clients),
                figures(clients),
                groups,
                this.environment.getProperty("management.server.port", Integer.class));
    }

    private Group group(String name, List<AsobiClient> members) {
        return Group.of(
                name,
                members,
                this.meters.find("asobi.ack.lag").tag("client", name).timer());
    }

    /** Health bears with a few bots that are not ready. When it is down, the first of them says why. */
    private @Nullable String problem(List<AsobiClient> clients) {
        if (Status.UP.equals(Objects.requireNonNull(this.health.health()).getStatus())) {
            return null;
        }
        List<String> reasons = new ArrayList<>();
        for (AsobiClient each : clients) {
            String reason = each.status().problem();
            if (reason != null) {
                reasons.add(each.name() + ": " + reason);
            }
        }
        return reasons.isEmpty()
                ? null
                : "%d of %d clients are not ready. %s".formatted(reasons.size(), clients.size(), reasons.get(0));
    }

    private List<Figure> figures(List<AsobiClient> clients) {
        Map<String, String> names = new HashMap<>();
        clients.stream()
                .filter((each) -> each.state() == AsobiState.CONNECTED)
                .forEach((each) -> names.put(each.playerId(), each.name()));
        Collection<GameEntity> entities = this.client
                .match()
                .state()
                .<Collection<GameEntity>>map(MatchState::entities)
                .orElseGet(() -> this.client.world().view().entities());
        return entities.stream()
                .map((entity) -> Figure.of(entity, names.get(entity.id())))
                .filter(Figure::hasPosition)
                .toList();
    }
}
