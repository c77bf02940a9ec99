package dev.asobi.spring.load.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Something that a run measures. The names are part of {@code report.json}.
 *
 * @param inRamp whether a stage's ramp counts as well as its hold, as it must for what bots do on arriving
 */
public record Figure(String name, String title, Kind kind, Unit unit, boolean inRamp) {

    private static final List<Figure> DECLARED = new ArrayList<>();

    /** The figures below, in their order, which is that of the reports. */
    static final List<Figure> BUILT_IN = Collections.unmodifiableList(DECLARED);

    public static final Figure READY = declare("ready", "Bots ready", Kind.SHARE, Unit.PERCENT, false);

    static final Figure ACK_LAG = times("ack-lag", "Ack lag", false);

    static final Figure HEARTBEAT = times("heartbeat", "Heartbeat round trip", false);

    static final Figure RPC = times("rpc", "RPC round trip", false);

    public static final Figure TICK_RATE = level("tick-rate", "World tick rate", Unit.PER_SECOND);

    static final Figure STATE_INTERVAL = times("state-interval", "Interval between match states", false);

    static final Figure TIME_TO_MATCH = times("time-to-match", "Time to a match", true);

    static final Figure SIGN_IN = times("sign-in", "Time to sign in", true);

    static final Figure CONNECT = times("connect", "Time to connect", true);

    static final Figure JOIN = times("join", "Time to join", true);

    static final Figure RECONNECTS = count("reconnects", "Reconnects", false);

    static final Figure FAILED_CONNECTS = count("failed-connects", "Failed sign-ins and connects", true);

    static final Figure REFUSALS = count("refusals", "Refusals", true);

    static final Figure BOT_FAILURES = count("bot-failures", "Bot failures", true);

    static final Figure UNANSWERED = count("unanswered", "Inputs and calls never answered", false);

    static final Figure DROPPED_INPUTS = count("dropped-inputs", "Inputs that could not be sent", false);

    static final Figure SKIPPED_BEATS = count("skipped-beats", "Skipped beats", false);

    static final Figure FRAMES_IN = count("frames-in", "Frames received", false);

    static final Figure FRAMES_OUT = count("frames-out", "Frames sent", false);

    static final Figure BYTES_IN = declare("bytes-in", "Bytes received", Kind.COUNT, Unit.BYTES, false);

    static final Figure BYTES_OUT = declare("bytes-out", "Bytes sent", Kind.COUNT, Unit.BYTES, false);

    static final Figure SERVER_MEMORY = level("server-memory", "Server memory", Unit.BYTES);

    static final Figure SERVER_RUN_QUEUE = level("server-run-queue", "Server run queue", Unit.NUMBER);

    static final Figure GENERATOR_CPU = level("generator-cpu", "Generator CPU", Unit.PERCENT);

    static final Figure GENERATOR_PAUSE = times("generator-pause", "Generator pauses", false);

    static final Figure LANE_DELAY = times("lane-delay", "Generator lane delay", false);

    private static Figure times(String name, String title, boolean inRamp) {
        return declare(name, title, Kind.TIMES, Unit.MILLISECONDS, inRamp);
    }

    private static Figure level(String name, String title, Unit unit) {
        return declare(name, title, Kind.LEVELS, unit, false);
    }

    private static Figure count(String name, String title, boolean inRamp) {
        return declare(name, title, Kind.COUNT, Unit.NUMBER, inRamp);
    }

    private static Figure declare(String name, String title, Kind kind, Unit unit, boolean inRamp) {
        Figure figure = new Figure(name, title, kind, unit, inRamp);
        DECLARED.add(figure);
        return figure;
    }

    /** Returns the statistics that a report lists. */
    public List<Statistic> statistics() {
        Stream<String> names = switch (this.kind) {
            case TIMES -> Stream.of("count", "p50", "p95", "p99", "max");
            case LEVELS -> Stream.of("min", "mean", "max");
            case COUNT -> Stream.of("count", "rate");
            case SHARE -> Stream.of("mean");
        };
        return names.map((name) -> new Statistic(this, name)).toList();
    }

    /** How a figure is sampled, which decides its statistics. */
    public enum Kind {
        /** A histogram of waits. */
        TIMES,
        /** A histogram of readings, one for each second. */
        LEVELS,
        COUNT,
        /** A count of bot-seconds, against those that were planned. */
        SHARE
    }
}
