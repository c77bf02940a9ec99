package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.recorder.internal.RecordedFrame;
import dev.asobi.spring.recorder.internal.Recorder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a client's recorded frames to list.
 *
 * @param words each must occur in a frame's kind or text, unless it begins with a minus, and then it must not
 */
record FrameQuery(long after, List<String> words) {

    private static final int MAX_FRAMES = 500;

    static FrameQuery of(@Nullable Long after, @Nullable String filter) {
        String text = Objects.requireNonNullElse(filter, "").toLowerCase(Locale.ROOT);
        return new FrameQuery(
                Objects.requireNonNullElse(after, 0L),
                Stream.of(text.split("(?U)\\s+"))
                        .filter((word) -> !word.isEmpty() && !word.equals("-"))
                        .toList());
    }

    /** Returns the newest frames that match, oldest first. The search does not hold the client's lock. */
    List<RecordedFrame> find(Recorder recorder) {
        List<RecordedFrame> frames = recorder.framesAfter(this.after);
        Deque<RecordedFrame> found = new ArrayDeque<>();
        for (int i = frames.size() - 1; i >= 0 && found.size() < MAX_FRAMES; i--) {
            if (matches(frames.get(i))) {
                found.addFirst(frames.get(i));
            }
        }
        return List.copyOf(found);
    }

    private boolean matches(RecordedFrame frame) {
        String text = (frame.kind() + " " + frame.text()).toLowerCase(Locale.ROOT);
        return this.words.stream()
                .allMatch((word) -> word.startsWith("-") ? !text.contains(word.substring(1)) : text.contains(word));
    }
}
