package dev.asobi.spring.load.internal;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * The histograms and counts of a span of time. All of it adds up, over time and over shards. A count whose name has a
 * slash is a detail of the count before the slash. Not thread-safe.
 */
public final class Measurements {

    static final int DIGITS = 3;

    /** The bot-seconds that the plan asked for. The run's own counts have a colon, which no timer's name has. */
    public static final String PLANNED = "run:planned";

    /** The bot-seconds spent in a rate limiter before a first socket, with a detail for each limiter. */
    static final String AWAITING_PERMIT = "run:held-back";

    /** The runs of schedules that were due, skipped ones included. */
    static final String SCHEDULED_RUNS = "run:beats";

    /** The milliseconds of the generator's long pauses. */
    static final String PAUSED = "run:paused";

    /** The seconds in which most bots were cut off from the server. */
    public static final String OUTAGE = "run:outage";

    /** The detail of {@code failed-connects} for the attempts that the server did not answer. */
    static final String NO_ANSWER = "no answer";

    private final SortedMap<String, Histogram> histograms = new TreeMap<>();

    private final SortedMap<String, Long> counts = new TreeMap<>();

    private long seconds;

    private long rampSeconds;

    Measurements(long seconds) {
        this.seconds = seconds;
    }

    void add(String name, Histogram samples) {
        if (samples.getTotalCount() > 0) {
            this.histograms
                    .computeIfAbsent(name, (key) -> new Histogram(DIGITS))
                    .add(samples);
        }
    }

    void add(String name, long count) {
        if (count != 0) {
            this.counts.merge(name, count, Long::sum);
        }
    }

    /** Adds the span that follows this one. */
    void append(Measurements next) {
        add(next, (name) -> true);
        this.seconds += next.seconds;
    }

    /** Adds a span of a ramp, of which only some figures count. */
    void appendRamp(Measurements next) {
        List<Figure> figures = Figure.BUILT_IN.stream().filter(Figure::inRamp).toList();
        add(next, (name) -> figures.stream().anyMatch((figure) -> (name + "/").startsWith(figure.name() + "/")));
        this.rampSeconds += next.seconds;
    }

    /** Adds more of the same span: another shard's view of it, or samples that came late. */
    void merge(Measurements other) {
        add(other, (name) -> true);
        this.seconds = Math.max(this.seconds, other.seconds);
        this.rampSeconds = Math.max(this.rampSeconds, other.rampSeconds);
    }

    private void add(Measurements other, Predicate<String> wanted) {
        other.histograms.entrySet().stream()
                .filter((entry) -> wanted.test(entry.getKey()))
                .forEach((entry) -> add(entry.getKey(), entry.getValue()));
        other.counts.keySet().stream().filter(wanted).forEach((name) -> add(name, other.count(name)));
    }

    @Nullable
    Histogram samples(Figure figure) {
        return this.histograms.get(figure.name());
    }

    public long count(String name) {
        return this.counts.getOrDefault(name, 0L);
    }

    Map<String, Long> details(String name) {
        Map<String, Long> details = new TreeMap<>();
        this.counts.forEach((key, count) -> {
            if (key.startsWith(name + "/")) {
                details.put(key.substring(name.length() + 1), count);
            }
        });
        return details;
    }

    public long seconds() {
        return this.seconds;
    }

    public long seconds(Figure figure) {
        return this.seconds + (figure.inRamp() ? this.rampSeconds : 0);
    }

    Packed pack() {
        Map<String, String> packed = new TreeMap<>();
        this.histograms.forEach((name, samples) -> {
            ByteBuffer buffer = ByteBuffer.allocate(samples.getNeededByteBufferCapacity());
            int length = samples.encodeIntoCompressedByteBuffer(buffer);
            packed.put(name, Base64.getEncoder().encodeToString(Arrays.copyOf(buffer.array(), length)));
        });
        return new Packed(this.seconds, this.rampSeconds, packed, new TreeMap<>(this.counts));
    }

    /**
     * The form that is kept and stored, at a hundredth of the size.
     *
     * @param histograms in HdrHistogram's compressed encoding, as Base64
     */
    public record Packed(long seconds, long rampSeconds, Map<String, String> histograms, Map<String, Long> counts) {

        public Measurements unpack() {
            Measurements measured = new Measurements(this.seconds);
            measured.rampSeconds = this.rampSeconds;
            measured.counts.putAll(this.counts);
            this.histograms.forEach((name, text) -> {
                try {
                    ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(text));
                    measured.add(name, Histogram.decodeFromCompressedByteBuffer(bytes, 0));
                } catch (DataFormatException ex) {
                    throw new IllegalArgumentException("The histogram of " + name + " is damaged", ex);
                }
            });
            return measured;
        }
    }
}
