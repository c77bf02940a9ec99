package dev.asobi.spring.test.internal.net;

import dev.asobi.spring.test.internal.time.Timers;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * The limits on one socket. The real server closes one that has not authenticated in 10 seconds or has been idle, and
 * refuses frames of over 64 KiB and those beyond 60 a second.
 */
public abstract class SocketHandler {

    private static final Logger logger = System.getLogger(SocketHandler.class.getName());

    protected static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(true);

    private static final int MAX_FRAME_BYTES = 65_536;

    private static final int FRAMES_PER_SECOND = 60;

    private static final long AUTH_TIMEOUT_MILLIS = 10_000;

    protected final Sessions sessions;

    protected final ActivityLog activity;

    private final Limits limits;

    private final long idleMillis;

    protected final Timers timers;

    protected final OrderedSocket link;

    private Timers.Timer authTimeout = Timers.Timer.NONE;

    private Timers.Timer idleTimeout = Timers.Timer.NONE;

    private long lastFrameAt;

    private long windowStart;

    private int framesInWindow;

    protected SocketHandler(
            OrderedSocket link,
            Timers timers,
            Sessions sessions,
            ActivityLog activity,
            Limits limits,
            Duration idleTimeout) {
        this.link = link;
        this.timers = timers;
        this.sessions = sessions;
        this.activity = activity;
        this.limits = limits;
        this.idleMillis = idleTimeout.toMillis();
    }

    /** Handles a frame that has passed the limits, or throws a {@link Refusal}. The next frame waits for the future. */
    protected abstract CompletableFuture<?> dispatch(JsonNode frame, byte[] bytes);

    protected abstract boolean isAuthenticated();

    protected abstract void endSession();

    void opened() {
        this.sessions.opened(this.link);
        this.lastFrameAt = this.timers.now();
        this.windowStart = this.lastFrameAt;
        this.authTimeout = this.timers.after(AUTH_TIMEOUT_MILLIS, () -> {
            this.activity.refused("idle_auth_timeout");
            this.link.close(1008, "idle_auth_timeout");
        });
        closeIfIdle();
    }

    /** Counts the socket against its address, and closes it if that has too many. */
    void limitConnects() {
        if (!this.limits.admits(Limits.Limit.CONNECT, "")) {
            this.activity.refused("connect_rate_limited");
            this.link.close(1008, "rate_limited");
        }
    }

    public void received(boolean text, byte[] bytes) {
        onFrame(() -> handle(text, bytes));
    }

    void pinged(byte[] bytes) {
        onFrame(() -> done(() -> this.link.reply(Frame.pong(bytes))));
    }

    void ponged() {
        onFrame(() -> DONE);
    }

    void closeRequested() {
        onFrame(() -> done(() -> this.link.close(1000, "")));
    }

    private void onFrame(Supplier<CompletableFuture<?>> task) {
        this.lastFrameAt = this.timers.now();
        this.link.enqueue(task);
    }

    /** Hears that the wire has ended, in a task of its own. */
    void closed() {
        this.authTimeout.cancel();
        this.idleTimeout.cancel();
        this.sessions.closed(this.link);
        endSession();
    }

    private void closeIfIdle() {
        long left = this.lastFrameAt + this.idleMillis - this.timers.now();
        if (left > 0) {
            this.idleTimeout = this.timers.after(left, this::closeIfIdle);
        } else {
            this.link.close(1000, "");
        }
    }

    private CompletableFuture<?> handle(boolean text, byte[] bytes) {
        JsonNode frame = MissingNode.getInstance();
        try {
            frame = admit(text, bytes);
            CompletableFuture<?> handled = dispatch(frame, bytes);
            if (isAuthenticated()) {
                this.authTimeout.cancel();
            }
            return handled;
        } catch (Refusal refusal) {
            refuse(frame, refusal);
        } catch (RuntimeException ex) {
            logger.log(Level.WARNING, "The embedded Asobi server failed to handle a frame", ex);
            refuse(frame, ErrorCode.INTERNAL.refusal());
        }
        return DONE;
    }

    /** What is refused here is refused before its cid is read. */
    private JsonNode admit(boolean text, byte[] bytes) {
        ErrorCode.PAYLOAD_TOO_LARGE.throwIf(text && bytes.length > MAX_FRAME_BYTES);
        long now = this.timers.now();
        if (now - this.windowStart >= 1000) {
            this.windowStart = now;
            this.framesInWindow = 0;
        }
        ErrorCode.RATE_LIMITED.throwIf(++this.framesInWindow > FRAMES_PER_SECOND && this.limits.areEnforced());
        ErrorCode.require(text, "binary_uplink_unsupported");
        JsonNode frame = Json.parse(bytes);
        ErrorCode.INVALID_JSON.throwIf(frame.isMissingNode());
        ErrorCode.INVALID_MESSAGE.throwIf(!frame.path("type").isString());
        return frame;
    }

    private void refuse(JsonNode frame, Refusal refusal) {
        // Every client that enters a world draws this answer, so it would hide the refusals that a test looks for.
        if (!Command.isResumeProbe(frame)) {
            this.activity.refused(refusal.reason());
        }
        this.link.reply(Command.answer(frame, refusal.envelope()));
    }

    private static CompletableFuture<?> done(Runnable task) {
        task.run();
        return DONE;
    }
}
