package dev.asobi.spring.benchmarks;

import java.io.IOException;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * When each bot's recent frames were written, in a file that both processes map. A time inside the frame would make
 * every bot's bytes differ. It relies on {@link System#nanoTime()} being one clock for the machine, as on Linux.
 * The baseline reads the file too.
 */
public final class SendTimes {

    private static final int FRAMES_KEPT = 2048;

    private static final int MAX_BOTS = 10_000;

    private final LongBuffer times;

    public SendTimes(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            this.times = channel.map(FileChannel.MapMode.READ_WRITE, 0, (long) MAX_BOTS * FRAMES_KEPT * Long.BYTES)
                    .asLongBuffer();
        }
    }

    public void sending(int bot, long sequence) {
        this.times.put(index(bot, sequence), System.nanoTime());
    }

    public long nanosSince(int bot, long sequence) {
        return System.nanoTime() - this.times.get(index(bot, sequence));
    }

    private static int index(int bot, long sequence) {
        return bot * FRAMES_KEPT + (int) (sequence % FRAMES_KEPT);
    }
}
