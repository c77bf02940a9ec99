package dev.asobi.spring.http.internal;

import dev.asobi.spring.http.AsobiApi;
import dev.asobi.spring.http.internal.wire.Segments;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.net.ServerAddress;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import io.micrometer.observation.ObservationRegistry;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.util.Assert;
import org.springframework.web.client.RestClient;
import org.springframework.web.util.DefaultUriBuilderFactory;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.json.JsonMapper;

/** The HTTP side of one server: a connection pool, and the clients that share it. */
public final class AsobiHttp implements AutoCloseable {

    /** The request attribute that holds the secrets in its body, as an array. */
    public static final String SECRETS = "asobi.secrets";

    private final ClientHttpRequestFactory transport;

    private final RestClient anonymous;

    private final RestClient anonymousForGame;

    private final Duration timeout;

    private final RateLimiter requests;

    private final Scheduler scheduler;

    private final ErrorDecoder errors;

    private final Bodies bodies;

    final RouteProxies proxies;

    final SaveWrites saveWrites;

    public AsobiHttp(
            ServerAddress server,
            AsobiJson json,
            Duration timeout,
            ClientHttpRequestFactory transport,
            ExtraHeaders headers,
            ObservationRegistry observations,
            RateLimiter requests,
            Scheduler scheduler) {
        this.timeout = timeout;
        this.requests = requests;
        this.scheduler = scheduler;
        this.errors = new ErrorDecoder(json, headers.proxySecrets());
        this.bodies = new Bodies(json);
        this.proxies = new RouteProxies(this.bodies);
        this.saveWrites = new SaveWrites(scheduler);
        this.transport = transport;
        String root = server.http() + "/";
        RestClient.Builder builder = RestClient.builder()
                .uriBuilderFactory(new RouteUris(server.http()))
                .requestFactory(this.transport)
                .requestInitializer((request) -> {
                    // An application's interface can take a whole URL, and the token must not follow it.
                    Assert.isTrue(
                            request.getURI().toString().startsWith(root), () -> "A route must begin with " + root);
                    headers.addTo(request.getHeaders(), request.getMethod(), request.getURI());
                })
                .defaultHeader(HttpHeaders.ACCEPT, MediaType.APPLICATION_JSON_VALUE)
                .defaultStatusHandler((status) -> !status.is2xxSuccessful(), (request, response) -> {
                    throw this.errors.of(request, response);
                })
                .observationRegistry(observations);
        this.anonymous = binding(builder, json.protocol());
        this.anonymousForGame = binding(builder, json.game());
    }

    // Its replacement adds the default converters in later versions, and cannot turn them off in Spring Boot 4.0.0.
    @SuppressWarnings("removal")
    private static RestClient binding(RestClient.Builder builder, JsonMapper mapper) {
        return builder.clone()
                .messageConverters(List.of(new JsonBodyConverter(mapper)))
                .build();
    }

    /** Returns a client for the server's root that sends no token, has no rate limit and never retries. */
    public RestClient anonymous() {
        return this.anonymous;
    }

    /** Returns such a client for one caller, with its cookies. */
    public RestClient anonymous(Cookies cookies) {
        return this.anonymous.mutate().requestInterceptor(cookies).build();
    }

    /** Returns a rate-limited client that sends the bearer's token, and repeats only what the server provably did not run. */
    public RestClient authorized(Bearer bearer) {
        return authorized(this.anonymous, bearer);
    }

    private RestClient authorized(RestClient client, Bearer bearer) {
        return client.mutate()
                .requestInterceptor(
                        new AuthorizingInterceptor(bearer, this.requests, this.scheduler, this.timeout, this.errors))
                .requestInterceptor(Objects.requireNonNullElseGet(bearer.cookies(), () -> new Cookies(this.scheduler)))
                .build();
    }

    /** Returns the player routes. This costs next to nothing until one is called. */
    public AsobiApi api(Bearer bearer) {
        return new DefaultAsobiApi(this, bearer);
    }

    /** Implements an application's own interface, whose bodies are bound as the game's types are. */
    <T> T applicationRoutes(Class<T> type, Bearer bearer) {
        return RouteProxies.createForApplication(type, authorized(this.anonymousForGame, bearer));
    }

    public Bodies bodies() {
        return this.bodies;
    }

    /** Returns the delay that a reply's headers name, or zero. */
    public static Duration retryAfter(HttpHeaders headers) {
        String delay = headers.getFirst(HttpHeaders.RETRY_AFTER);
        return (delay != null && ErrorDecoder.SECONDS.matcher(delay).matches())
                ? Duration.ofSeconds(Long.parseLong(delay))
                : Duration.ZERO;
    }

    /** Returns the delay that a refusal named, or zero. */
    public static Duration retryAfter(AsobiException ex) {
        return (ex.details().get(ErrorDecoder.RETRY_AFTER) instanceof Number seconds && seconds.intValue() > 0)
                ? Duration.ofSeconds(seconds.intValue())
                : Duration.ZERO;
    }

    @Override
    public void close() {
        if (this.transport instanceof JdkTransport pool) {
            pool.close();
        }
    }

    /** Expands named variables as the server reads them: it decodes a query, but not a path. */
    private static final class RouteUris extends DefaultUriBuilderFactory {

        private static final Pattern VARIABLE = Pattern.compile("\\{([^}]+)}");

        private final String root;

        RouteUris(URI root) {
            super(root.toString());
            this.root = root.toString();
        }

        @Override
        public URI expand(String template, Map<String, ? extends @Nullable Object> variables) {
            int query = template.indexOf('?');
            return URI.create(this.root
                    + (template.startsWith("/") ? "" : "/")
                    + VARIABLE.matcher(template).replaceAll((variable) -> {
                        String value = String.valueOf(variables.get(variable.group(1)));
                        boolean inPath = query < 0 || variable.start() < query;
                        return Matcher.quoteReplacement(
                                inPath
                                        ? Segments.encode(variable.group(1), value)
                                        : UriUtils.encode(value, StandardCharsets.UTF_8));
                    }));
        }
    }
}
