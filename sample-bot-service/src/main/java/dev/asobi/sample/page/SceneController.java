package dev.asobi.sample.page;

import dev.asobi.sample.page.Scene.Figure;
import dev.asobi.sample.page.Scene.Group;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiStatus;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves the scene, which the home page polls. */
@RestController
class SceneController {

    private final AsobiClient client;

    private final AsobiFleets fleets;

    /** A world has a view to ask, but a match only has its latest state. */
    private volatile List<GameEntity> matchEntities = List.of();

    SceneController(AsobiClient client, AsobiFleets fleets) {
        this.client = client;
        this.fleets = fleets;
    }

    @AsobiListener("match.state")
    void remember(MatchState state) {
        this.matchEntities = state.entities();
    }

    @GetMapping("/scene")
    Scene scene() {
        AsobiStatus status = this.client.status();
        AsobiPlace place = status.place();
        boolean inMatch = place != null && place.kind() == AsobiPlace.Kind.MATCH;
        Collection<GameEntity> entities =
                inMatch ? this.matchEntities : this.client.world().view().entities();
        List<Group> groups = new ArrayList<>();
        groups.add(Group.of("service", List.of(this.client)));
        this.fleets.all().forEach((fleet) -> groups.add(Group.of(fleet.name(), fleet.bots())));
        return new Scene(
                (place != null) ? place.kind().name().toLowerCase(Locale.ROOT) : "nowhere",
                status.problem(),
                entities.stream().map(Figure::of).filter(Figure::hasPosition).toList(),
                groups);
    }
}
