package dev.asobi.spring.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Starts an {@link EmbeddedAsobiServer} for a Spring test, sets {@code asobi.url} and {@code asobi.ops.secret} to
 * match, and exposes the server as a bean. These properties override the application's and the environment's, but not
 * those that the test sets itself. Start-up fails if the application has a server whose URL the test does not give: one
 * under {@code asobi.servers}, or one whose {@code AsobiConnectionDetails} come from neither a container nor a
 * {@code @TestConfiguration}.
 *
 * <p>A test fails if a script, listener, schedule or routine throws during it, unless it
 * {@linkplain EmbeddedAsobiServer#expectBotFailure expects that}.
 *
 * <pre class="code">
 * &#064;SpringBootTest
 * &#064;EmbeddedAsobi(addressLimits = false)
 * class WolfTests {
 *
 *     &#064;Autowired
 *     EmbeddedAsobiServer server;
 * }
 * </pre>
 *
 * <p>The server starts before the application context and closes after it. Test classes that share a cached context share
 * its server; {@link EmbeddedAsobiServer#reset()} undoes one test's stubs and faults. Durations are written as in
 * properties: {@code 500ms}, {@code 2s}, {@code PT1M}.
 *
 * <p>A failure of a listener, schedule or routine is reported when the test ends, in virtual and real time alike. It
 * does not fail the test if the application has an {@code AsobiErrorHandler}.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
public @interface EmbeddedAsobi {

    /**
     * The folder of the Lua game to play, such as {@code file:../game} or {@code classpath:game}. With no prefix it is
     * looked for from the working directory, and then on the class path. By default the built-in modes are played.
     *
     * <p>A game's folder holds either a {@code config.lua} that names each mode's script, or a lone {@code match.lua},
     * whose mode is called {@code default}. The server reads each mode's globals with Asobi's defaults. It plays
     * matches and worlds with their zones, spawn templates, phases, votes and Lua bots. {@code require} finds modules
     * from the script's own folder, and cannot leave the game's folder, even through a link.
     */
    String game() default "";

    /**
     * Whether the server and the application's clients run with no sockets, on a clock that moves only when the test
     * {@linkplain EmbeddedAsobiServer#advance advances} it or waits for a client. The context then has a primary
     * {@link java.time.Clock} and {@link java.util.random.RandomGenerator} for the application's own code.
     *
     * <p>{@code advance} runs everything that falls due in the given time, in order, and returns when all is idle.
     * {@code advanceUntil} checks its condition every 10 ms of virtual time, and throws an {@code AssertionError} at
     * the limit. Schedules, routines, timeouts, heartbeats, pacing, reconnects, token expiry, a script's
     * {@code os.time} and the injected faults all follow the clock.
     *
     * <p>Nothing runs while the clock stands still, so the bots have not even signed in when the first test starts.
     * The clock also moves whenever the test waits for a client or for the server: in {@code awaitReady}, in
     * {@code traffic().awaitFrame}, in an HTTP call, and in {@code get} or {@code join} on a client's future. If such
     * a {@code get} or {@code join} has no timeout, it fails after ten virtual minutes. Awaitility and
     * {@code Thread.sleep} do not move the clock.
     *
     * <p>Each server has a clock of its own, so tests with different contexts can run in parallel. Tests that share a
     * cached context share its clock, and each begins where the last one ended. Use {@code @DirtiesContext} where a
     * test must start afresh.
     */
    boolean virtualTime() default false;

    /**
     * The seed of ids, tokens and random numbers. By default it is 0 in virtual time, and there is none in real time.
     *
     * <p>It also decides a script's {@code math.random} and the client's random delays. One seed gives one run, with
     * the same frames at the same times, as long as your own code takes its time and chance from the context too.
     *
     * <p>For that, the test's context has a {@code Clock}, which starts at midnight UTC on 1 January 2030, and a
     * {@code RandomGenerator} that follows the seed. Both are primary beans. Declare real ones in your application,
     * and inject them where you would call {@code Instant.now()} or {@code Math.random()}.
     *
     * <p>Threads of your own, {@code @Async} and Spring's {@code @Scheduled} stay in real time. The JVM varies the
     * order of {@code Map.of} and {@code Set.of} from one start to the next, so a run that depends on that order does
     * not repeat.
     */
    long seed() default Long.MIN_VALUE;

    /** How long a frame or request travels each way, in virtual time. By default, no time at all. */
    String networkDelay() default "";

    /**
     * How much real time one listener, schedule or handler may take in virtual time. By default, 10 seconds.
     *
     * <p>A listener may block on a reply: on a client's future, on an HTTP call, or on several of its own calls that
     * it has combined with {@code CompletableFuture.allOf} or a latch. Other bots play on meanwhile.
     *
     * <p>When it blocks on anything else, such as a database, a lock or a sleep, the clock stands still until it
     * returns. After ten real seconds the test fails, and the exception's cause shows the line at which the code is
     * stuck. This attribute changes that time, and under a debugger there is no limit.
     */
    String blockingLimit() default "";

    /**
     * Whether any rate limit is enforced.
     *
     * <p>{@code false} does all that {@code addressLimits = false} does, and lifts the server's limits on sockets and
     * players too.
     */
    boolean limits() default true;

    /**
     * Whether the limits on one address are enforced. They admit about one new player a second. When they are off,
     * {@code asobi.limits.connects}, {@code logins}, {@code registrations} and {@code requests} are set to 0, so that the
     * client does not keep to them either.
     */
    boolean addressLimits() default true;

    /** The bearer token of the ops routes. Empty means none, so that they refuse everything. */
    String opsSecret() default "embedded-ops-secret";

    /** Whether a client that asks for the binary wire is granted it. */
    boolean binaryWire() default true;

    /** Whether guests can sign in. A {@link #game} must also set {@code guest_auth = true}. */
    boolean guestSignIn() default true;

    /** How long an access token lasts. By default, 60 minutes. */
    String accessTokenLifetime() default "";

    /**
     * How long {@code demo} and {@code party} matches last. By default, 60 and 90 seconds.
     *
     * <p>It cannot be combined with {@code game}.
     */
    String matchDuration() default "";

    /** How long a socket may send nothing before it is closed. By default, 60 seconds. */
    String idleTimeout() default "";
}
