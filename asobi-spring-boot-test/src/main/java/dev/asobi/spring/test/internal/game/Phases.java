package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.net.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** The phases of a match or world. They run on its ticks, and tell its script when each starts and ends. */
public final class Phases {

    private final List<JsonNode> phases;

    private final Script script;

    private int index;

    private boolean started;

    private long elapsed;

    /** Takes what {@code phases} returned, and starts the first unless it waits for something. */
    public Phases(JsonNode declared, Script script) {
        this.phases =
                declared.valueStream().filter((phase) -> phase.has("name")).toList();
        this.script = script;
        startUnlessWaiting();
    }

    public boolean isComplete() {
        return !this.phases.isEmpty() && this.index == this.phases.size();
    }

    /** Returns whether another phase is now current. */
    public boolean tick(long millis) {
        if (this.index == this.phases.size()) {
            return false;
        }
        this.elapsed += millis;
        JsonNode phase = current();
        if (!this.started) {
            startIfReached("timer", this.elapsed);
        } else if (phase.has("duration") && remaining() <= 0) {
            this.index++;
            this.started = false;
            this.elapsed = 0;
            this.script.update(Callback.ON_PHASE_ENDED, phase.path("name"), this.script.state);
            startUnlessWaiting();
            return isComplete() || !current().path("name").equals(phase.path("name"));
        }
        return false;
    }

    public void joined(int players) {
        if (this.index < this.phases.size() && !this.started) {
            startIfReached("players", players);
        }
    }

    /** Adds {@code phase} to a place's description, if it has phases. A listing gets less of it. */
    public void addTo(ObjectNode place, boolean inFull) {
        ObjectNode info = info();
        if (info != null) {
            place.set("phase", inFull ? info : info.remove(List.of("config", "timers")));
        }
    }

    /** Returns {@code null} if there are no phases. */
    public @Nullable ObjectNode info() {
        if (this.phases.isEmpty()) {
            return null;
        }
        ObjectNode info = Json.object();
        if (isComplete()) {
            return info.put("status", "complete").put("phase", "undefined");
        }
        info.put("status", this.started ? "active" : "waiting")
                .set("phase", current().path("name"));
        if (!this.started) {
            return info.set("start_condition", condition());
        }
        info.set("config", current().has("config") ? current().path("config") : info.objectNode());
        info.putObject("timers");
        return current().has("duration") ? info.put("remaining_ms", remaining()) : info.put("remaining_ms", "infinity");
    }

    private void startUnlessWaiting() {
        if (this.index < this.phases.size() && condition().isNull()) {
            start();
        }
    }

    private void startIfReached(String type, long value) {
        JsonNode condition = condition();
        if (type.equals(condition.path("type").stringValue(""))
                && value >= condition.path("value").longValue()) {
            start();
        }
    }

    private void start() {
        this.started = true;
        this.elapsed = 0;
        this.script.update(Callback.ON_PHASE_STARTED, current().path("name"), this.script.state);
    }

    /** What the current phase waits for, or null. Nothing that a script does meets {@code all_ready}. */
    private JsonNode condition() {
        JsonNode start = current().path("start");
        boolean players = start.path("players").isNumber();
        JsonNode value = start.isNumber() ? start : start.path(players ? "players" : "timer");
        if (value.isNumber()) {
            return Json.object().put("type", players ? "players" : "timer").put("value", value.asLong());
        }
        return start.stringValue("").equals("all_ready") ? start : NullNode.getInstance();
    }

    private long remaining() {
        return current().path("duration").asLong(0) - this.elapsed;
    }

    private JsonNode current() {
        return this.phases.get(this.index);
    }
}
