package dev.asobi.spring.recorder.internal;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The last frames, within a count and a size, and a few checkpoints among them. Not thread-safe. */
final class FrameRing {

    /** About how many checkpoints a full ring has. A tape begins at the oldest, and lacks the frames before it. */
    private static final int CHECKPOINTS = 16;

    /** A checkpoint is best taken after a gap this long, so that it does not part a frame from the reaction to it. */
    private static final Duration QUIET_GAP = Duration.ofMillis(20);

    private final Deque<RecordedFrame> frames = new ArrayDeque<>();

    private final Deque<Mark> marks = new ArrayDeque<>();

    private final long maxSize;

    private int capacity;

    /** The heap of the frames and checkpoints. The newest checkpoint shares its tables with the view, so it is left out. */
    private long size;

    private int framesSinceMark;

    private long sizeSinceMark;

    FrameRing(int capacity, long maxSize) {
        this.capacity = capacity;
        this.maxSize = maxSize;
    }

    int capacity() {
        return this.capacity;
    }

    void resize(int capacity) {
        this.capacity = capacity;
        trim();
    }

    /** Keeps a frame. The checkpoint is the state before that frame has had its effect. */
    void add(RecordedFrame frame, Supplier<Checkpoint> checkpoint) {
        Mark newest = this.marks.peekLast();
        if (newest == null || isMarkDue(frame)) {
            this.size += (newest != null) ? newest.heapSize() : 0;
            this.marks.add(new Mark(frame.number(), checkpoint.get()));
            this.framesSinceMark = 0;
            this.sizeSinceMark = 0;
        }
        this.frames.add(frame);
        this.size += frame.heapSize();
        this.framesSinceMark++;
        this.sizeSinceMark += frame.heapSize();
        trim();
    }

    private boolean isMarkDue(RecordedFrame next) {
        double share =
                Math.max((double) this.framesSinceMark / this.capacity, (double) this.sizeSinceMark / this.maxSize);
        boolean followsGap = next.kind() == RecordedFrame.Kind.RECEIVED
                && !this.frames.getLast().time().plus(QUIET_GAP).isAfter(next.time());
        return share * CHECKPOINTS >= (followsGap ? 1 : 4);
    }

    private void trim() {
        while (this.frames.size() > this.capacity || this.size > this.maxSize) {
            RecordedFrame oldest = this.frames.remove();
            this.size -= oldest.heapSize();
            if (!this.marks.isEmpty() && this.marks.getFirst().number() == oldest.number()) {
                Mark mark = this.marks.remove();
                this.size -= this.marks.isEmpty() ? 0 : mark.heapSize();
            }
        }
    }

    List<RecordedFrame> from(long number) {
        // From the end, since the client's lock is held and a page asks only for the last few.
        Deque<RecordedFrame> found = new ArrayDeque<>();
        for (Iterator<RecordedFrame> earlier = this.frames.descendingIterator(); earlier.hasNext(); ) {
            RecordedFrame frame = earlier.next();
            if (frame.number() < number) {
                break;
            }
            found.addFirst(frame);
        }
        return List.copyOf(found);
    }

    @Nullable
    Mark oldestMark() {
        return this.marks.peekFirst();
    }

    /** A checkpoint, and the number of the frame that follows it. */
    record Mark(long number, Checkpoint checkpoint) {

        long heapSize() {
            return this.checkpoint.zones().heapSize();
        }
    }
}
