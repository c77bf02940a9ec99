package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** Lists the client, the fleets and their bots. Resizing needs {@code management.endpoint.asobi.access=unrestricted}. */
@Endpoint(id = "asobi", defaultAccess = Access.READ_ONLY)
public class AsobiEndpoint {

    private static final int OVERVIEW_BOTS = 100;

    private static final int PAGE = 1000;

    private final Deployment deployment;

    public AsobiEndpoint(Deployment deployment) {
        this.deployment = deployment;
    }

    @ReadOperation
    public Map<String, Object> overview() {
        Map<String, Object> overview = new LinkedHashMap<>();
        overview.put("url", this.deployment.server().toString());
        AsobiClient client = this.deployment.socketClient();
        if (client != null) {
            overview.put("client", ClientReport.of(client));
        }
        Map<String, Object> fleets = new LinkedHashMap<>();
        this.deployment.fleets().all().forEach((fleet) -> fleets.put(fleet.name(), report(fleet, 0, OVERVIEW_BOTS)));
        overview.put("fleets", fleets);
        return overview;
    }

    @ReadOperation
    public @Nullable Map<String, Object> fleet(@Selector String name, @Nullable Integer offset) {
        return find(name)
                .map((fleet) -> report(fleet, (offset != null) ? Math.max(0, offset) : 0, PAGE))
                .orElse(null);
    }

    @WriteOperation
    public Map<String, Object> resize(@Selector String name, int size) {
        try {
            AsobiFleet fleet = this.deployment.fleets().get(name);
            fleet.resize(size);
            return ClientReport.of(fleet, fleet.bots(), fleet.readyCount());
        } catch (IllegalArgumentException ex) {
            String problem = String.valueOf(ex.getMessage());
            throw new InvalidEndpointRequestException(problem, problem, ex);
        }
    }

    private Optional<AsobiFleet> find(String name) {
        return this.deployment.fleets().all().stream()
                .filter((fleet) -> fleet.name().equals(name))
                .findFirst();
    }

    private static Map<String, Object> report(AsobiFleet fleet, int offset, int limit) {
        List<AsobiClient> bots = fleet.bots();
        Map<String, Object> report = ClientReport.of(fleet, bots, fleet.readyCount());
        report.put(
                "bots",
                bots.stream().skip(offset).limit(limit).map(ClientReport::of).toList());
        return report;
    }
}
