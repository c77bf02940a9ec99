package dev.asobi.spring.protocol.internal;

import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.zip.CRC32C;

/**
 * Decodes received frames for all of an application's clients. Bots in one ring or match receive the same bytes
 * within milliseconds, so recent ticks and states are kept by content and decoded once.
 *
 * <p>The cache is two arrays indexed by checksum, where a new frame replaces the oldest of four neighbours: a miss costs
 * one store, and the size cannot grow. With one place for each checksum, two frames of one broadcast could evict each other
 * for every bot in turn. A hit is confirmed by comparing every byte.
 *
 * <p>Frames are held softly. Each carries the tables that it made, which can be far larger than the frame, and which no
 * view may hold any longer.
 *
 * <p>It keeps the latest 512 frames of up to 16 KB, and the latest 32 of up to 512 KB. A larger frame is decoded
 * again for each bot.
 */
public final class FrameDecoder {

    private static final int SMALL_FRAME = 16 * 1024;

    private static final int LARGE_FRAME = 512 * 1024;

    private static final int WAYS = 4;

    private final AtomicReferenceArray<Cached> small = new AtomicReferenceArray<>(512);

    private final AtomicReferenceArray<Cached> large = new AtomicReferenceArray<>(32);

    private final TextFrameReader textReader;

    private final AsobiJson json;

    public FrameDecoder(AsobiJson json) {
        this.json = json;
        this.textReader = new TextFrameReader(json);
    }

    /**
     * Decodes a frame. The buffer is left as it was, and is not kept.
     *
     * @throws MalformedFrameException if it cannot be read
     */
    public Frame decode(ByteBuffer content, boolean binary) {
        int length = content.remaining();
        int position = content.position();
        CRC32C checksum = new CRC32C();
        checksum.update(content);
        content.position(position);
        AtomicReferenceArray<Cached> cache = (length <= SMALL_FRAME) ? this.small : this.large;
        int hash = (int) checksum.getValue();
        int first = hash & (cache.length() - WAYS);
        for (int index = first; index < first + WAYS; index++) {
            Cached cached = cache.get(index);
            Decoded decoded = (cached != null && cached.hash == hash) ? cached.get() : null;
            if (decoded != null
                    && decoded.binary() == binary
                    && decoded.content().equals(content)) {
                return decoded.frame();
            }
        }
        byte[] bytes = new byte[length];
        content.get(position, bytes);
        Frame frame = binary ? binaryFrame(bytes) : this.textReader.read(bytes);
        if ((frame.zoneFrame() != null || frame.type().equals("match.state")) && length <= LARGE_FRAME) {
            // Newest first. A race can lose or repeat an entry, which costs a decode and nothing else.
            for (int index = first + WAYS - 1; index > first; index--) {
                cache.lazySet(index, cache.get(index - 1));
            }
            cache.lazySet(first, new Cached(hash, new Decoded(ByteBuffer.wrap(bytes), binary, frame)));
        }
        return frame;
    }

    private Frame binaryFrame(byte[] bytes) {
        ZoneFrame frame = BinaryTickReader.read(bytes);
        return Frame.of(frame.tick(), frame, this.json);
    }

    private record Decoded(ByteBuffer content, boolean binary, Frame frame) {}

    private static final class Cached extends SoftReference<Decoded> {

        private final int hash;

        Cached(int hash, Decoded decoded) {
            super(decoded);
            this.hash = hash;
        }
    }
}
