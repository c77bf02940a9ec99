/**
 * Load runs: a fleet is taken through stages, measured, and held to thresholds.
 *
 * <p>A threshold is a figure, a statistic after a dot, a comparison and a limit, such as {@code ack-lag.p99 < 250ms}.
 * Case and spaces do not matter, and a statistic with no figure means ack lag, so {@code P99<250ms} works. A time
 * needs its unit: {@code us}, {@code ms}, {@code s} or {@code m}. A threshold with no samples fails. For example,
 * matches have no acks, so a fleet that plays matches needs {@code state-interval} in place of {@code ack-lag}.
 *
 * <p>Times need a statistic: a percentile such as {@code p95}, or {@code min}, {@code mean}, {@code max} or
 * {@code count}.
 *
 * <ul>
 *   <li>{@code ack-lag}: From sending a world input until the server acknowledges it. Acks come with the world's
 *       broadcasts, so a healthy server takes up to one broadcast interval.
 *   <li>{@code heartbeat}, {@code rpc}: From a heartbeat or an RPC call to its answer.
 *   <li>{@code state-interval}: Between two states of a match.
 *   <li>{@code time-to-match} †: From entering a matchmaking queue until the match, or until the ticket expires or
 *       fails.
 *   <li>{@code sign-in} †: To get a token, including any wait for the address's rate limit.
 *   <li>{@code connect} †, {@code join} †: To open a socket that the server accepts, and to get into a world or match.
 *   <li>{@code generator-pause}: By which a timer in this process fires late, as it does during garbage collection.
 *   <li>{@code lane-delay}: For which a bot's next listener or schedule waits before it runs.
 * </ul>
 *
 * <p>Levels are read once a second. They have the same statistics, and {@code mean} is the default.
 *
 * <ul>
 *   <li>{@code ready}: The share of the stage's bots that are connected and where they should be. It has only a mean.
 *   <li>{@code tick-rate}: The ticks a second that the world really makes, from the tick numbers that the bots hear.
 *   <li>{@code server-memory}, {@code server-run-queue}: The Erlang VM's memory, and how many of its processes wait
 *       for a core. They need {@code asobi.ops.secret}, and in a cluster come from the node that answers.
 *   <li>{@code generator-cpu}: This process's share of the cores that it may use.
 * </ul>
 *
 * <p>Counts are totals for the stage. Add {@code .rate} for the count a second.
 *
 * <ul>
 *   <li>{@code reconnects}: Sockets that were lost.
 *   <li>{@code failed-connects} †: Attempts to sign in or connect that failed, by reason.
 *   <li>{@code refusals} †: Errors that the server answered with. The report lists them by reason.
 *   <li>{@code bot-failures} †: Failures of listeners, schedules and routines, as an {@code AsobiErrorHandler} hears
 *       them. The report lists them by method and exception.
 *   <li>{@code unanswered}: Inputs and calls that the server never answered.
 *   <li>{@code dropped-inputs}: Inputs that could not be sent.
 *   <li>{@code skipped-beats}: Runs of an {@code @AsobiScheduled} method that were left out because the one before had
 *       not finished.
 *   <li>{@code frames-in}, {@code frames-out}, {@code bytes-in}, {@code bytes-out}: The traffic on the bots' sockets.
 * </ul>
 *
 * <p>† These include the stage's ramp, since that is when bots arrive.
 *
 * <p>A timer that {@code asobi.load.timers} names becomes a figure, with the samples of all its tags together.
 *
 * <p>A frozen server sends no slow answers, so a tool that times only answers would find it fast. Here an input that
 * is never acknowledged counts with the time that it has waited, also across a lost socket. A bot that falls silent
 * while it waits for the server is charged for the inputs that it would have sent at its usual pace, and match states
 * that were due count in the same way. So a server that freezes for a quarter of a one-minute hold fails
 * {@code ack-lag.p95 < 1s}.
 *
 * <p>Each wait counts once. A call counts for the stage that sent it, even if it times out in a later one. If it is
 * already overdue when the hold ends, it counts with its wait so far.
 */
@NullMarked
package dev.asobi.spring.load;

import org.jspecify.annotations.NullMarked;
