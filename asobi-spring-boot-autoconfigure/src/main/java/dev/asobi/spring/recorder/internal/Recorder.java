package dev.asobi.spring.recorder.internal;

import dev.asobi.spring.connection.internal.Connection;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.recorder.internal.RecordedFrame.Kind;
import dev.asobi.spring.support.internal.ClientEvents;
import dev.asobi.spring.world.internal.WorldModel;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;

/** One client's flight recorder. It listens to the client's events only while it keeps or prints frames. */
public final class Recorder implements ClientEvents {

    public static final int MAX_FRAMES = 1_000_000;

    private final Connection connection;

    private final WorldModel world;

    private final Supplier<Checkpoint> checkpoint;

    private final long maxSize;

    private final BiPredicate<String, String> isSignal;

    /** The signals on this socket that await their receipts. */
    private final List<String> signalCids = new ArrayList<>(0);

    private @Nullable FrameRing ring;

    private @Nullable Log log;

    private long frameCount;

    private int socketCount;

    /**
     * Creates a recorder that is off.
     *
     * @param checkpoint is asked under the client's lock
     * @param isSignal says, of a direct message's other player and its content, whether to leave it out
     */
    public Recorder(
            Connection connection,
            WorldModel world,
            Supplier<Checkpoint> checkpoint,
            long maxSize,
            BiPredicate<String, String> isSignal) {
        this.isSignal = isSignal;
        this.connection = connection;
        this.world = world;
        this.checkpoint = checkpoint;

        this.maxSize = maxSize;
    }

    /** Keeps this many frames from now on. Zero also forgets those that it has. */
    public void keep(int frames) {
        Assert.isTrue(
                frames >= 0 && frames <= MAX_FRAMES,
                () -> String.format(Locale.ROOT, "A client keeps from 0 to %,d frames, not %d", MAX_FRAMES, frames));
        synchronized (this.connection.lock()) {
            if (frames > 0 && this.ring != null) {
                this.ring.resize(frames);
            } else {
                this.ring = (frames > 0) ? new FrameRing(frames, this.maxSize) : null;
                updateListener();
            }
        }
    }

    /** Prints each frame to a log from now on, or to none. */
    public void print(@Nullable Log log) {
        synchronized (this.connection.lock()) {
            this.log = log;
            updateListener();
        }
    }

    private void updateListener() {
        this.connection.setRecorder((this.ring != null || this.log != null) ? this : ClientEvents.NONE);
    }

    /** Returns how many frames it may keep. */
    public int capacity() {
        synchronized (this.connection.lock()) {
            return (this.ring != null) ? this.ring.capacity() : 0;
        }
    }

    /** Returns the frames with a higher number than this, oldest first. */
    public List<RecordedFrame> framesAfter(long number) {
        synchronized (this.connection.lock()) {
            return (this.ring != null) ? this.ring.from(number + 1) : List.of();
        }
    }

    /** Returns the number of the last frame that it recorded, or 0. */
    public long lastNumber() {
        synchronized (this.connection.lock()) {
            return this.frameCount;
        }
    }

    /** Returns all that can be replayed, or {@code null} if it keeps no frames. */
    public @Nullable Tape tape() {
        synchronized (this.connection.lock()) {
            if (this.ring == null) {
                return null;
            }
            FrameRing.Mark mark = this.ring.oldestMark();
            mark = (mark != null) ? mark : new FrameRing.Mark(this.frameCount + 1, this.checkpoint.get());
            return new Tape(this.connection.name(), mark.checkpoint(), this.ring.from(mark.number()), now());
        }
    }

    private Instant now() {
        return this.connection.context().scheduler().instant();
    }

    private void record(Kind kind, @Nullable String type, String text) {
        if (isSignal(type, text)) {
            return;
        }

        RecordedFrame frame = new RecordedFrame(++this.frameCount, now(), this.socketCount, kind, type, text);
        if (this.ring != null) {
            this.ring.add(frame, this.checkpoint);
        }
        if (this.log != null) {
            this.log.trace("{" + Tape.content(frame) + "}");
        }
    }

    /** Says whether a frame is a signal between processes, which would make a replayed client stand by, or its receipt. */
    private boolean isSignal(@Nullable String type, String text) {
        if (type == null || !type.startsWith("dm.")) {
            return false;
        }
        JsonNode frame = this.connection
                .json()
                .payload(text.getBytes(StandardCharsets.UTF_8))
                .json();
        JsonNode payload = frame.path("payload");
        String player = payload.path(type.equals("dm.send") ? "recipient_id" : "sender_id")
                .asString("");
        if (!this.isSignal.test(player, payload.path("content").asString(""))) {
            return type.equals("dm.sent")
                    && this.signalCids.remove(frame.path("cid").asString(""));
        }
        if (type.equals("dm.send")) {
            this.signalCids.add(frame.path("cid").asString(""));
        }
        return true;
    }

    @Override
    public void socketOpened() {
        this.socketCount++;
        this.signalCids.clear();
    }

    @Override
    public void frameSent(String type, byte[] text, int maskedBytes) {
        record(Kind.SENT, type, new String(text, StandardCharsets.UTF_8));
    }

    @Override
    public void frameReceived(@Nullable String type, ByteBuffer content, boolean binary) {
        if (binary && type != null) {
            // Its slots mean nothing without all the frames before it, so it is kept with ids, as text.
            Frame frame = this.connection.context().decoder().decode(content, true);
            record(Kind.RECEIVED, type, Tape.textOf(this.world.withIds(frame)));
            return;
        }
        byte[] bytes = new byte[content.remaining()];
        content.get(content.position(), bytes);
        if (binary) {
            record(Kind.UNREADABLE_BINARY, null, Base64.getEncoder().encodeToString(bytes));
        } else {
            record(
                    (type != null) ? Kind.RECEIVED : Kind.UNREADABLE_TEXT,
                    type,
                    new String(bytes, StandardCharsets.UTF_8));
        }
    }

    @Override
    public void socketClosed(String reason) {
        record(Kind.CLOSED, null, reason);
    }
}
