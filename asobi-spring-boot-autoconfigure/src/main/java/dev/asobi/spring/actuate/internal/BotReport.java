package dev.asobi.spring.actuate.internal;

import static dev.asobi.spring.actuate.internal.ClientReport.putIfKnown;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.MatchSnapshot;
import dev.asobi.spring.navigation.internal.Rectangle;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.recorder.internal.RecordedFrame;
import dev.asobi.spring.routine.internal.ManualWalk;
import dev.asobi.spring.routine.internal.RoutineReport;
import dev.asobi.spring.routine.internal.Routines;
import dev.asobi.spring.routine.internal.WalkReport;
import dev.asobi.spring.support.internal.logging.RecentFailures.Failure;
import dev.asobi.spring.world.WorldView;
import dev.asobi.spring.world.internal.Keyframes;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the endpoint tells of one client. Plain maps and lists, which any JSON library writes alike.
 *
 * <p>A field that has no value is left out. The report has the 2,000 nearest entities, the last ten kinds of
 * failure, and the newest 500 frames, each cut to 4,096 characters. An entity's {@code client} is the name of the
 * client that plays it, if this process runs it.
 */
final class BotReport {

    private static final int MAX_ENTITIES = 2000;

    private static final int MAX_FRAME_LENGTH = 4096;

    private BotReport() {}

    static Map<String, Object> of(
            DefaultAsobiClient client, Map<String, String> names, FrameQuery query, @Nullable Rectangle area) {
        Map<String, Object> report = ClientReport.of(client);
        putIfKnown(report, "playerId", client.knownPlayerId());
        report.put("time", client.environment().scheduler().instant().toString());
        addView(report, client, names);
        report.put("navigation", NavigationReport.of(WalkReport.of(client), area));
        report.put("canWalk", ManualWalk.isPossible(client));
        report.put(
                "routines",
                Routines.report(client).stream().map(BotReport::routine).toList());
        report.put(
                "failures",
                client.runner().failures().newestFirst().stream()
                        .map(BotReport::failure)
                        .toList());
        report.put("recording", client.recorder().capacity());
        // Read before the search, so that a reader who goes on from this number misses no frame.
        report.put("lastFrame", client.recorder().lastNumber());
        List<RecordedFrame> frames = query.find(client.recorder());
        report.put("frames", frames.stream().map(BotReport::frame).toList());
        return report;
    }

    private static void addView(Map<String, Object> report, DefaultAsobiClient client, Map<String, String> names) {
        Keyframes world = client.keyframes();
        MatchSnapshot match = client.startedMatch();
        WorldView view = (match != null) ? match.view() : world.view();
        GameEntity self = view.self().orElse(null);
        Stream<GameEntity> entities = view.entities().stream();
        if (self != null && view.entities().size() > MAX_ENTITIES) {
            entities = entities.sorted(Comparator.comparingDouble(self::distanceTo));
        }
        putIfKnown(report, "self", (self != null) ? entity(self, world, names) : null);
        report.put(
                "entities",
                entities.limit(MAX_ENTITIES)
                        .map((each) -> entity(each, world, names))
                        .toList());
        report.put("entityCount", view.entities().size());
        report.put("zones", view.zones().stream().map(BotReport::zone).toList());
        client.match().state().ifPresent((state) -> report.put("match", state.as(Object.class)));
    }

    private static Map<String, Object> entity(GameEntity entity, Keyframes world, Map<String, String> names) {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("id", entity.id());
        putIfKnown(report, "client", names.get(entity.id()));
        if (Double.isFinite(entity.x()) && Double.isFinite(entity.y())) {
            report.put("x", entity.x());
            report.put("y", entity.y());
        }
        Zone zone = world.zoneOf(entity.id());
        putIfKnown(report, "zone", (zone != null) ? zone(zone) : null);
        report.put("fields", entity.fields());
        return report;
    }

    private static List<Integer> zone(Zone zone) {
        return List.of(zone.x(), zone.y());
    }

    private static Map<String, Object> routine(RoutineReport routine) {
        Map<String, Object> report = new LinkedHashMap<>();
        StackTraceElement at = routine.at();
        report.put("name", routine.name());
        putIfKnown(report, "waitingIn", routine.waitingIn());
        putIfKnown(report, "at", (at != null) ? at.getFileName() + ":" + at.getLineNumber() : null);
        return report;
    }

    private static Map<String, Object> failure(Failure failure) {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("time", failure.time().toString());
        report.put("source", failure.source());
        report.put("message", failure.message());
        report.put("times", failure.times());
        return report;
    }

    private static Map<String, Object> frame(RecordedFrame frame) {
        Map<String, Object> report = new LinkedHashMap<>();
        String text = frame.text();
        report.put("number", frame.number());
        report.put("time", frame.time().toString());
        report.put("kind", ClientReport.lowerCase(frame.kind()));
        putIfKnown(report, "type", frame.type());
        int end = Math.min(text.length(), MAX_FRAME_LENGTH);
        report.put(
                "text",
                text.substring(0, (end < text.length() && Character.isLowSurrogate(text.charAt(end))) ? end - 1 : end));
        report.put("length", text.length());
        return report;
    }
}
