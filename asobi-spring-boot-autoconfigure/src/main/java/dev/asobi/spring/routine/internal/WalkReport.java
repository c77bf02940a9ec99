package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.navigation.internal.Navigator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a bot is finding its way, for the inspector.
 *
 * @param navigator the walls of the place that the bot plays in, if it has a map
 * @param path the corners that lie ahead, of which there are none while it is not walking
 * @param failure why it did not reach its last goal, until it reaches one
 */
public record WalkReport(
        @Nullable Navigator navigator,
        List<Point> path,
        @Nullable String failure) {

    /** Reads a client's report. Safe on any thread. */
    public static WalkReport of(DefaultAsobiClient client) {
        return (client.runner().play().watcher() instanceof Routines routines)
                ? routines.walkReport()
                : new WalkReport(null, List.of(), null);
    }
}
