package dev.asobi.spring.autoconfigure;

import java.util.List;

/**
 * A bean that finds the application's deployments by name. Implemented by the library only.
 *
 * <p>A name is up to 32 lower-case letters, digits and {@code -}, and begins with a letter. Each server has its own
 * threads, connections and rate limits.
 *
 * <p>A named server inherits no property from {@code asobi}, not even a timeout or the proxy, so no address or secret
 * can reach the wrong server. Start-up fails if it has no {@code url}. {@code asobi.enabled} and
 * {@code asobi.problem-details} apply to the whole application, and cannot be set for one server.
 *
 * <p>An extension interface that names no server need not work on all of them. It is checked against a server when you
 * inject it for that server.
 *
 * <p>A bean that is qualified with a server's name serves that server. A bean with no such qualifier is shared only if
 * it cannot hold a server's address or credentials:
 *
 * <ul>
 *   <li>{@code AsobiConnectionDetails}, {@code AsobiCredentialsProvider}, {@code GuestDeviceStore},
 *       {@code AsobiTokenStore}, {@code AsobiOpsTokenProvider}, {@code AsobiGateTokenProvider},
 *       {@code AsobiRequestCustomizer}: The default server only.
 *   <li>{@code AsobiErrorHandler}, {@code AsobiOperatorProvider}, {@code DataSource}: Every server that has none of
 *       its own.
 *   <li>{@code AsobiFrameTap}, {@code AsobiJsonCustomizer}, {@code JacksonModule}, {@code BotRecognizer}: Every
 *       server.
 * </ul>
 *
 * <p>If the qualifier of a bean in the first group names no configured server, start-up fails, since the default server
 * would otherwise get another's credentials. In an application with one server, that check covers only the last three
 * types of the first group above. A bean named {@code asobiWebSocketClient} always belongs to the default server.
 *
 * <p>You can also replace a named server's {@code AsobiOps}, {@code AsobiClient} or other part, as with a mock.
 * Declare your bean with the qualifier and {@code @Bean(defaultCandidate = false)}, so that it is never injected for
 * the default server.
 *
 * <p>With several servers, the health entry {@code asobi} has a component for each, such as
 * {@code /actuator/health/asobi/eu}, and every {@code asobi.*} meter gains the tag {@code server}. An application with
 * one server has neither. The {@code asobi} endpoint and the inspector show every server.
 *
 * <p>These limits apply to several servers:
 *
 * <ul>
 *   <li>Spring's {@code http.client.requests} meter tells servers apart only by their host names.
 *   <li>In tests, {@code @EmbeddedAsobi} stands in for the default server only. Start another
 *       {@code EmbeddedAsobiServer}, and give the named server's {@code url} in {@code @DynamicPropertySource}.
 *       Start-up fails unless the test itself gives that URL.
 *   <li>Virtual time runs one server, so such a test fails at start-up if {@code asobi.servers} is set.
 * </ul>
 *
 * <p>Only the default server's fleets are beans. Get a named server's from its {@code AsobiFleets}.
 */
public interface AsobiServers {

    /**
     * {@return a server}
     *
     * @param name its name under {@code asobi.servers}, or {@code default} for that of {@code asobi.url}
     * @throws IllegalArgumentException if there is none
     */
    AsobiServer get(String name);

    /** {@return {@code default}, then the names under {@code asobi.servers}} */
    List<String> names();
}
