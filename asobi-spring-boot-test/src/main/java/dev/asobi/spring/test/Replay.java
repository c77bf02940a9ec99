package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.replay.Playback;
import dev.asobi.spring.test.internal.replay.Playbacks;
import dev.asobi.spring.test.internal.replay.TapeFile;
import dev.asobi.spring.test.internal.time.ServerLoop;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A tape that one bot hears in place of the game, as virtual time moves. The bot's frames are compared with those on the
 * tape, in order, by type and payload. Those that keep up its socket, its channels and its place are left out.
 *
 * @see EmbeddedAsobiServer#replay(Path)
 */
public final class Replay {

    private final ServerLoop loop;

    private final Playback playback;

    Replay(ServerLoop loop, Playbacks playbacks, Path file, @Nullable String player) {
        TapeFile tape = TapeFile.read(file);
        this.loop = loop;
        this.playback = loop.call(() -> playbacks.start(tape, (player != null) ? player : tape.client()));
    }

    /**
     * Moves time on to the end of the tape. The bot then keeps its socket and its view, for the test to look at.
     *
     * @throws AssertionError if the bot does not connect where the tape has it do so
     */
    public Replay playToEnd() {
        // Each wait for the bot has a limit, so the tape always ends.
        this.loop.await(this::isOver, Duration.ofMillis(Long.MAX_VALUE));
        this.loop.pause(Duration.ZERO);
        String failure = this.loop.call(this.playback::failure);
        if (failure != null) {
            throw new AssertionError(failure);
        }
        return this;
    }

    /** Returns whether the tape has ended. */
    public boolean isOver() {
        return this.loop.call(this.playback::isOver);
    }

    /** Returns the frames that the bot has sent so far and that were compared, oldest first. */
    public List<ReceivedFrame> sent() {
        return this.loop.call(this.playback::sent).stream()
                .map(ReceivedFrame::new)
                .toList();
    }

    /** Plays to the end, and describes the first frame that differs, is missing or is new, with its line on the tape. */
    public Optional<String> firstDifference() {
        playToEnd();
        return Optional.ofNullable(this.loop.call(this.playback::difference));
    }

    /**
     * Plays to the end, and checks that the bot sent what it sent on the tape.
     *
     * @throws AssertionError with the {@linkplain #firstDifference() first difference}
     */
    public void verify() {
        firstDifference().ifPresent((difference) -> {
            throw new AssertionError("The bot does not do what it did on the tape. " + difference);
        });
    }
}
