package dev.asobi.spring.test;

import com.github.dockerjava.api.exception.NotFoundException;
import dev.asobi.spring.test.internal.game.Game;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.ContainerLaunchException;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.output.OutputFrame;
import org.testcontainers.containers.wait.strategy.AbstractWaitStrategy;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.utility.DockerImageName;
import org.testcontainers.utility.ImageNameSubstitutor;
import org.testcontainers.utility.MountableFile;

/**
 * The real Asobi server in Docker, with a PostgreSQL of its own that starts and stops with it. It needs Testcontainers 2
 * on the class path.
 *
 * <pre class="code">
 * &#064;Container
 * &#064;ServiceConnection
 * static AsobiContainer asobi = new AsobiContainer().withGame(Path.of("lua"));
 * </pre>
 *
 * <p>The published images enforce the default rate limits. The older one, {@code asobi_lua}, has no extensions.
 *
 * <p>There are three ways to choose the game:
 *
 * <ul>
 *   <li>{@code AsobiContainer.demo()} plays the embedded server's five built-in modes on
 *       {@code ghcr.io/widgrensit/asobi}.
 *   <li>{@code new AsobiContainer().withGame(directory)}, or {@code .withClasspathGame(path)}, plays your own game on
 *       that image, or on the one given to the constructor.
 *   <li>{@code AsobiContainer.sdkDemoBackend(checkout)} uses {@code ghcr.io/widgrensit/asobi_lua}, and plays the
 *       scripts in a clone of {@code widgrensit/sdk_demo_backend}. It has matches only, so ack lag stays empty.
 * </ul>
 *
 * <p>{@code withOpsSecret}, {@code withBinaryWire} and {@code withPostgresImage} change the other settings. The server
 * admits about one new player a second, so keep fleets small.
 *
 * <p>According to Asobi's guide, the image {@code asobi} comes with first-party extensions such as quests. Whether it
 * admits guests is not known. The older image {@code asobi_lua} is not rebuilt any more, and has neither extensions
 * nor guest sign-in.
 *
 * <p>Asobi answers {@code /ready} before its migrations have run, so the container also waits for a player route to
 * answer. If the server exits, as it does on a broken script, {@code start()} fails at once with the last 100 lines of
 * its log.
 *
 * <p>Neither published image has ever been run with this project. {@code AsobiContainer} and the Compose support have
 * met only images that were built from Asobi's source under those names.
 *
 * <p>With {@code spring-boot-docker-compose} on the class path, an application that is started beside a compose file
 * needs no {@code asobi.url}. The starter recognises a service by the image {@code ghcr.io/widgrensit/asobi} or
 * {@code ghcr.io/widgrensit/asobi_lua}, and reads its {@code ASOBI_PORT} and its {@code ASOBI_OPS_SECRET} or
 * {@code ASOBI_OPS_SECRET_FILE}.
 *
 * <p>For any other image, give the service the label {@code org.springframework.boot.service-connection: asobi}. A
 * plain {@code GenericContainer} is recognised in the same way, with {@code @ServiceConnection(name = "asobi")} in
 * place of the label.
 */
public class AsobiContainer extends GenericContainer<AsobiContainer> {

    private static final DockerImageName IMAGE = DockerImageName.parse("ghcr.io/widgrensit/asobi:latest");

    private static final DockerImageName SDK_DEMO_IMAGE = DockerImageName.parse("ghcr.io/widgrensit/asobi_lua:latest");

    private static final int PORT = 8084;

    private static final String OPS_SECRET = "ASOBI_OPS_SECRET";

    private static final String DATABASE = "asobi";

    /** The server runs as a user of its own, whatever the permissions are on the host. */
    private static final int READABLE_BY_ALL = 0755;

    private static final int LOG_LINES = 100;

    private final Deque<String> logTail = new ConcurrentLinkedDeque<>();

    private final Network ownNetwork = Network.newNetwork();

    private final String databaseHost = "postgres-" + UUID.randomUUID();

    private final String databasePassword = UUID.randomUUID().toString();

    private final DockerImageName asobiImage;

    private DockerImageName postgresImage = DockerImageName.parse("postgres:16");

    private @Nullable GenericContainer<?> postgres;

    private @Nullable MountableFile game;

    /** Creates a container for {@code ghcr.io/widgrensit/asobi:latest}. */
    public AsobiContainer() {
        this(IMAGE);
    }

    /** Creates a container for an Asobi image, or one built from it. */
    public AsobiContainer(String image) {
        this(DockerImageName.parse(image));
    }

    /** Creates a container for an Asobi image, or one built from it. */
    public AsobiContainer(DockerImageName image) {
        super(image);
        this.asobiImage = image;
        withNetwork(this.ownNetwork);
        withExposedPorts(PORT);
        withEnv("ASOBI_PORT", Integer.toString(PORT));
        withEnv("ASOBI_NODE_HOST", "127.0.0.1");
        withEnv("ERLANG_COOKIE", UUID.randomUUID().toString());
        withEnv("ASOBI_DB_HOST", this.databaseHost);
        withEnv("ASOBI_DB_NAME", DATABASE);
        withEnv("ASOBI_DB_USER", "postgres");
        withEnv("ASOBI_DB_PASSWORD", this.databasePassword);
        withEnv(OPS_SECRET, UUID.randomUUID().toString());
        withLogConsumer(this::remember);
        waitingFor(new AsobiWaitStrategy().withStartupTimeout(Duration.ofMinutes(2)));
    }

    /** Creates a container that plays the {@link EmbeddedAsobiServer}'s built-in modes, from the same scripts. */
    public static AsobiContainer demo() {
        return new AsobiContainer().withDemoGame();
    }

    /**
     * Creates a container with the scripts and the image of {@code widgrensit/sdk_demo_backend}, which has the matches
     * {@code demo} and {@code party} and no world.
     *
     * @param checkout a clone of that repository
     */
    public static AsobiContainer sdkDemoBackend(Path checkout) {
        Path scripts = checkout.resolve("lua");
        Arguments.require(
                Files.isDirectory(scripts),
                checkout.toAbsolutePath() + " is not a checkout of sdk_demo_backend: it has no lua directory");
        return new AsobiContainer(SDK_DEMO_IMAGE).withGame(scripts);
    }

    /** Plays the game of {@link #demo()}, in place of any other. */
    public AsobiContainer withDemoGame() {
        return withClasspathGame(Game.BUILT_IN);
    }

    /** Plays the Lua scripts in a directory, in place of any other game. They are copied in at start-up. */
    public AsobiContainer withGame(Path directory) {
        return withGame(MountableFile.forHostPath(directory.toAbsolutePath(), READABLE_BY_ALL));
    }

    /** Plays the Lua scripts in a directory of the class path, in place of any other game. */
    public AsobiContainer withClasspathGame(String directory) {
        return withGame(MountableFile.forClasspathResource(directory, READABLE_BY_ALL));
    }

    /** Sets the bearer token of the ops routes. The default is random. */
    public AsobiContainer withOpsSecret(String secret) {
        Arguments.require(!secret.isBlank(), "The ops secret must not be blank");
        return withEnv(OPS_SECRET, secret);
    }

    /** Sets whether a client that asks for the binary wire is granted it. By default it is not. */
    public AsobiContainer withBinaryWire(boolean granted) {
        return withEnv("ASOBI_BINARY_WIRE", Boolean.toString(granted));
    }

    /** Sets the database's image. The default is {@code postgres:16}. */
    public AsobiContainer withPostgresImage(String image) {
        this.postgresImage = DockerImageName.parse(image);
        return this;
    }

    /**
     * Returns whether Docker is running and already holds the server's image and the database's, for a test that should be
     * skipped rather than download them. {@link #start()} itself pulls what is missing.
     */
    public boolean isAvailable() {
        return DockerClientFactory.instance().isDockerAvailable()
                && isPulled(this.asobiImage)
                && isPulled(this.postgresImage);
    }

    /** Returns the value for {@code asobi.url}, once the container has started. */
    public String getUrl() {
        return "http://" + getHost() + ":" + getMappedPort(PORT);
    }

    /** Returns the value for {@code asobi.ops.secret}. */
    public String getOpsSecret() {
        return Objects.requireNonNull(getEnvMap().get(OPS_SECRET));
    }

    /**
     * Starts the database, then the server, and waits until it serves players.
     *
     * @throws ContainerLaunchException with the end of the server's log, after stopping both, if either fails to start
     */
    @Override
    public void start() {
        if (getContainerId() != null) {
            return;
        }
        this.logTail.clear();
        try {
            this.postgres = newPostgres();
            this.postgres.start();
            super.start();
        } catch (RuntimeException ex) {
            ContainerLaunchException failure = launchFailure(ex);
            try {
                stop();
            } catch (RuntimeException cleanUp) {
                failure.addSuppressed(cleanUp);
            }
            throw failure;
        }
    }

    /** Stops the server and its database. */
    @Override
    public void stop() {
        try {
            super.stop();
        } finally {
            if (this.postgres != null) {
                this.postgres.stop();
                this.postgres = null;
            }
            this.ownNetwork.close();
        }
    }

    @Override
    protected void containerIsCreated(String containerId) {
        if (this.game != null) {
            copyFileToContainer(this.game, "/app/game");
        }
    }

    /** The inherited text lists the environment, secrets included. */
    @Override
    public String toString() {
        return "AsobiContainer[id=" + getContainerId() + "]";
    }

    @Nullable
    MountableFile game() {
        return this.game;
    }

    GenericContainer<?> newPostgres() {
        GenericContainer<?> database = new GenericContainer<>(this.postgresImage);
        // The line is logged once by the server that initialises the database, and again by the one that stays.
        return database.withNetwork(getNetwork())
                .withNetworkAliases(this.databaseHost)
                .withEnv("POSTGRES_DB", DATABASE)
                .withEnv("POSTGRES_PASSWORD", this.databasePassword)
                .waitingFor(Wait.forLogMessage(".*database system is ready to accept connections.*\\s", 2));
    }

    ContainerLaunchException launchFailure(RuntimeException cause) {
        String log = String.join("\n", this.logTail)
                .replace(getOpsSecret(), "******")
                .replace(this.databasePassword, "******");
        return new ContainerLaunchException(
                "Asobi did not start: " + rootMessage(cause) + (log.isEmpty() ? "" : "\nIts log ends:\n" + log), cause);
    }

    /** Testcontainers wraps the reason in several messages that say only that start-up failed. */
    private static @Nullable String rootMessage(Throwable failure) {
        Throwable cause = failure.getCause();
        return (cause != null) ? rootMessage(cause) : failure.getMessage();
    }

    private boolean isPulled(DockerImageName image) {
        try {
            getDockerClient()
                    .inspectImageCmd(
                            ImageNameSubstitutor.instance().apply(image).asCanonicalNameString())
                    .exec();
            return true;
        } catch (NotFoundException ex) {
            return false;
        }
    }

    private void remember(OutputFrame line) {
        this.logTail.addLast(line.getUtf8StringWithoutLineEnding());
        if (this.logTail.size() > LOG_LINES) {
            this.logTail.removeFirst();
        }
    }

    private AsobiContainer withGame(MountableFile game) {
        Path directory = Path.of(game.getFilesystemPath());
        Arguments.require(
                Stream.of("config.lua", "match.lua").map(directory::resolve).anyMatch(Files::isRegularFile),
                directory + " is not a game: it has neither config.lua nor match.lua");
        this.game = game;
        return this;
    }

    /**
     * Waits until Asobi serves players, and gives up at once if it exits. {@code /ready} alone will not do: it answers 200
     * before the migrations have run, while every other route still answers 500.
     */
    private static final class AsobiWaitStrategy extends AbstractWaitStrategy {

        /** Probes are a second apart. The game loads last, with the routes already up, and a broken one then takes them down. */
        private static final int PASSES_IN_A_ROW = 2;

        private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);

        @Override
        protected void waitUntilReady() {
            HttpClient http =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            long start = System.nanoTime();
            int passes = 0;
            while (passes < PASSES_IN_A_ROW) {
                if (!this.waitStrategyTarget.isRunning()) {
                    throw new ContainerLaunchException("The server exited");
                }
                if (System.nanoTime() - start > this.startupTimeout.toNanos()) {
                    throw new ContainerLaunchException(
                            "The server was not ready within " + this.startupTimeout.toSeconds() + " s");
                }
                passes = probe(http) ? passes + 1 : 0;
            }
        }

        private boolean probe(HttpClient http) {
            try {
                return getRateLimiter()
                        .getWhenReady(() -> status(http, "/ready") == 200 && status(http, "/api/v1/wallets") == 401);
            } catch (InterruptedException ex) {
                Thread.currentThread().interrupt();
                throw new ContainerLaunchException("Interrupted while waiting for the server", ex);
            } catch (Exception ex) {
                return false;
            }
        }

        private int status(HttpClient http, String path) throws IOException, InterruptedException {
            URI uri = URI.create("http://" + this.waitStrategyTarget.getHost() + ":"
                    + this.waitStrategyTarget.getMappedPort(PORT) + path);
            return http.send(HttpRequest.newBuilder(uri).timeout(PROBE_TIMEOUT).build(), BodyHandlers.discarding())
                    .statusCode();
        }
    }
}
