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
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
public @interface EmbeddedAsobi {

    /**
     * The folder of the Lua game to play, such as {@code file:../game} or {@code classpath:game}. With no prefix it is
     * looked for from the working directory, and then on the class path. By default the built-in modes are played.
     */
    String game() default "";

    /**
     * Whether the server and the application's clients run with no sockets, on a clock that moves only when the test
     * {@linkplain EmbeddedAsobiServer#advance advances} it or waits for a client. The context then has a primary
     * {@link java.time.Clock} and {@link java.util.random.RandomGenerator} for the application's own code.
     */
    boolean virtualTime() default false;

    /** The seed of ids, tokens and random numbers. By default it is 0 in virtual time, and there is none in real time. */
    long seed() default Long.MIN_VALUE;

    /** How long a frame or request travels each way, in virtual time. By default, no time at all. */
    String networkDelay() default "";

    /** How much real time one listener, schedule or handler may take in virtual time. By default, 10 seconds. */
    String blockingLimit() default "";

    /** Whether any rate limit is enforced. */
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

    /** How long {@code demo} and {@code party} matches last. By default, 60 and 90 seconds. */
    String matchDuration() default "";

    /** How long a socket may send nothing before it is closed. By default, 60 seconds. */
    String idleTimeout() default "";
}
