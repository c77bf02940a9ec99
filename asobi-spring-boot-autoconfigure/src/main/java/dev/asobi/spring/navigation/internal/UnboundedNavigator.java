package dev.asobi.spring.navigation.internal;

import dev.asobi.spring.navigation.Point;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Plans on walls that change and have no bounds. It searches a copy of the chunks round the start and the goal, and
 * widens that window for as long as its edge may be what parts them.
 */
abstract class UnboundedNavigator extends Navigator {

    private static final int MAX_WINDOW_CHUNKS = 32 * 32;

    final ChunkedWalls chunks;

    private final Lock largeSearch = new ReentrantLock();

    UnboundedNavigator(ChunkedWalls chunks, double radius) {
        super(chunks, radius);
        this.chunks = chunks;
    }

    @Override
    public long version() {
        return this.chunks.version();
    }

    @Override
    public Plan plan(Point from, Point to) {
        return isWalkable(to) ? plan(from, to, false) : Plan.failed(Plan.Failure.GOAL_BLOCKED);
    }

    @Override
    public Plan planNear(Point from, Point to) {
        return plan(from, to, true);
    }

    private Plan plan(Point from, Point to, boolean near) {
        if (isClear(from, to)) {
            return Plan.of(List.of(to));
        }
        GridNavigator window = null;
        Plan plan = Plan.failed(Plan.Failure.TOO_FAR);
        int margin = 1 + (int) (2 * this.radius / cellSize() / ChunkedWalls.CHUNK);
        for (; plan.failure() == Plan.Failure.TOO_FAR; margin += (margin + 1) / 2) {
            GridNavigator wider = window(from, to, margin);
            if (wider == null) {
                break;
            }
            window = wider;
            plan = window.plan(from, to);
            if (plan.failure() == Plan.Failure.UNREACHABLE && !window.isEnclosed(from) && !window.isEnclosed(to)) {
                plan = Plan.failed(Plan.Failure.TOO_FAR);
            }
        }
        return (near && window != null && !plan.isFound()) ? window.planNear(from, to) : plan;
    }

    /** Returns nothing if the window would be too large. */
    private @Nullable GridNavigator window(Point from, Point to, int margin) {
        double size = ChunkedWalls.CHUNK * cellSize();
        double left = Math.floor(Math.min(from.x(), to.x()) / size) - margin;
        double top = Math.floor(Math.min(from.y(), to.y()) / size) - margin;
        double width = Math.floor(Math.max(from.x(), to.x()) / size) + margin + 1 - left;
        double height = Math.floor(Math.max(from.y(), to.y()) / size) + margin + 1 - top;
        if (width * height <= MAX_WINDOW_CHUNKS
                && Math.max(Math.abs(left), Math.abs(top)) * ChunkedWalls.CHUNK < Walls.MAX_COORDINATE) {
            CellGrid copy = this.chunks.copy((int) left, (int) top, (int) width, (int) height);
            return new GridNavigator(copy, this.radius, this.largeSearch);
        }
        return null;
    }
}
