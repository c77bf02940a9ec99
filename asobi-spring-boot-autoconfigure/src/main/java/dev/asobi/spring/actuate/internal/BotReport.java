package dev.asobi.spring.actuate.internal;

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
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the endpoint tells of one client.
 *
 * <p>The report has the 2,000 nearest entities, the last ten kinds of
 * failure, and the newest 500 frames, each cut to 4,096 characters. An entity's {@code client} is the name of the
 * client that plays it, if this process runs it.
 */
final class BotReport {

    private static final int MAX_ENTITIES = 2000;

    private static final int MAX_FRAMES = 500;

    private static final int MAX_FRAME_LENGTH = 4096;

    private BotReport() {}

    /**
     * Reports on a client.
     *
     * @param names the names of this process's clients, by player id
     * @param after the number of the last frame that the reader has
     * @param filter words that must each occur in a frame's kind or text, or must not if they begin with a minus
     * @param area where to report the walls, if anywhere
     */
    static Report of(
            DefaultAsobiClient client, Map<String, String> names, long after, String filter, @Nullable Rectangle area) {
        Report report = Report.of(client, client.status())
                .with("playerId", client.knownPlayerId())
                .with("time", client.environment().scheduler().instant().toString());
        addView(report, client, names);
        List<RoutineReport> routines = Routines.report(client);
        List<Failure> failures = client.runner().failures().newestFirst();
        return report.with("navigation", NavigationReport.of(WalkReport.of(client), area))
                .with("canWalk", ManualWalk.isPossible(client))
                .with("routines", routines.stream().map(BotReport::routine).toList())
                .with("failures", failures.stream().map(BotReport::failure).toList())
                .with("recording", client.recorder().capacity())
                // Read before the search, so that a reader who goes on from this number misses no frame.
                .with("lastFrame", client.recorder().lastNumber())
                .with("frames", search(client.recorder().framesAfter(after), filter));
    }

    /** Returns the newest frames that match, oldest first. The search does not hold the client's lock. */
    private static List<Report> search(List<RecordedFrame> frames, String filter) {
        List<String> words = Stream.of(filter.toLowerCase(Locale.ROOT).split("(?U)\\s+"))
                .filter((word) -> !word.isEmpty() && !word.equals("-"))
                .toList();
        Deque<Report> found = new ArrayDeque<>();
        for (int i = frames.size() - 1; i >= 0 && found.size() < MAX_FRAMES; i--) {
            String text = (frames.get(i).kind() + " " + frames.get(i).text()).toLowerCase(Locale.ROOT);
            if (words.stream()
                    .allMatch(
                            (word) -> word.startsWith("-") ? !text.contains(word.substring(1)) : text.contains(word))) {
                found.addFirst(frame(frames.get(i)));
            }
        }
        return List.copyOf(found);
    }

    private static void addView(Report report, DefaultAsobiClient client, Map<String, String> names) {
        Keyframes world = client.keyframes();
        MatchSnapshot match = client.startedMatch();
        WorldView view = (match != null) ? match.view() : world.view();
        GameEntity self = view.self().orElse(null);
        Stream<GameEntity> entities = view.entities().stream();
        if (self != null && view.entities().size() > MAX_ENTITIES) {
            entities = entities.sorted(Comparator.comparingDouble(self::distanceTo));
        }
        Stream<Report> listed = entities.limit(MAX_ENTITIES).map((each) -> entity(each, world, names));
        report.with("self", (self != null) ? entity(self, world, names) : null)
                .with("entities", listed.toList())
                .with("entityCount", view.entities().size())
                .with("zones", view.zones().stream().map(BotReport::zone).toList());
        client.match().state().ifPresent((state) -> report.put("match", state.as(Object.class)));
    }

    private static Report entity(GameEntity entity, Keyframes world, Map<String, String> names) {
        Report report = new Report().with("id", entity.id()).with("client", names.get(entity.id()));
        if (Double.isFinite(entity.x()) && Double.isFinite(entity.y())) {
            report.with("x", entity.x()).with("y", entity.y());
        }
        Zone zone = world.zoneOf(entity.id());
        return report.with("zone", (zone != null) ? zone(zone) : null).with("fields", entity.fields());
    }

    private static List<Integer> zone(Zone zone) {
        return List.of(zone.x(), zone.y());
    }

    private static Report routine(RoutineReport routine) {
        StackTraceElement at = routine.at();
        return new Report()
                .with("name", routine.name())
                .with("waitingIn", routine.waitingIn())
                .with("at", (at != null) ? at.getFileName() + ":" + at.getLineNumber() : null);
    }

    private static Report failure(Failure failure) {
        return new Report()
                .with("time", failure.time().toString())
                .with("source", failure.source())
                .with("message", failure.message())
                .with("times", failure.times());
    }

    private static Report frame(RecordedFrame frame) {
        String text = frame.text();
        int end = Math.min(text.length(), MAX_FRAME_LENGTH);
        boolean splitsCharacter = end < text.length() && Character.isLowSurrogate(text.charAt(end));
        return new Report()
                .with("number", frame.number())
                .with("time", frame.time().toString())
                .with("kind", Report.lowerCase(frame.kind()))
                .with("type", frame.type())
                .with("text", text.substring(0, splitsCharacter ? end - 1 : end))
                .with("length", text.length());
    }
}
