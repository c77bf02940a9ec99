package dev.asobi.spring.benchmarks.source;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A world of guards, whose input moves them. A frame holds those that have moved or arrived since the one before. */
final class Patrol implements Place {

    static final int SIZE = 25;

    private final List<Guard> guards = new ArrayList<>();

    private long sequence;

    @Override
    public List<String> join(Broadcaster.Member member) {
        Guard guard = new Guard(member.bot);
        member.guard = guard;
        this.guards.add(guard);
        StringJoiner all = new StringJoiner(",");
        this.guards.forEach((each) -> all.add(each.text(true)));
        return Stream.concat(
                        Herd.ringWith("").stream(), Stream.of(Herd.tick(1, 1, this.sequence, true, all.toString())))
                .toList();
    }

    @Override
    public String next() {
        StringJoiner updates = new StringJoiner(",");
        for (Guard guard : this.guards) {
            if (guard.isNew || guard.hasMoved) {
                updates.add(guard.text(guard.isNew));
                guard.isNew = false;
                guard.hasMoved = false;
                guard.hasMovedSideways = false;
            }
        }
        return Herd.tick(1, 1, ++this.sequence, false, updates.toString());
    }

    @Override
    public long sequence() {
        return this.sequence;
    }

    /** One guard, who walks between y = 100 and y = 300. */
    static final class Guard {

        private final String id;

        private double x;

        private double y;

        private boolean isNew = true;

        private boolean hasMoved;

        private boolean hasMovedSideways;

        private long steppedAt;

        /** The guards start up to ten seconds' walk away, which spreads them evenly over their patrol. */
        private Guard(int bot) {
            this.id = Session.playerId(bot);
            this.x = 10 + 3 * (bot % SIZE);
            this.y = 100 + 5 * (bot * 37 % 100);
        }

        /** Returns the nanoseconds since the step before, or 0 near an end, where a guard rests or waits for its ack. */
        long step(double dx, double dy) {
            long now = System.nanoTime();
            long gap = (this.steppedAt != 0 && this.y > 130 && this.y < 270) ? now - this.steppedAt : 0;
            this.steppedAt = now;
            this.x += dx;
            this.y += dy;
            this.hasMoved = true;
            this.hasMovedSideways |= dx != 0;
            return gap;
        }

        /** As on a real server, an update leaves out an x that has not changed. */
        private String text(boolean whole) {
            String x = (whole || this.hasMovedSideways) ? "\"x\":" + this.x + "," : "";
            return (whole ? "{\"type\":\"player\"," : "{") + x + "\"y\":" + this.y + ",\"id\":\"" + this.id
                    + (whole ? "\",\"op\":\"a\"}" : "\",\"op\":\"u\"}");
        }
    }
}
