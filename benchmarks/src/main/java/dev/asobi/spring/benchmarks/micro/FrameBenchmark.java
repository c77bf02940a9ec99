package dev.asobi.spring.benchmarks.micro;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.benchmarks.source.Herd;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.FrameDecoder;
import dev.asobi.spring.world.internal.WorldModel;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Decoding and applying a 40-entity frame, for the first bot to receive it and for each later one. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
public class FrameBenchmark {

    private static final int FRAMES = 256;

    @Param({"json", "binary"})
    public String wire = "json";

    private final AsobiJson json = new AsobiJson();

    private final FrameDecoder decoder = new FrameDecoder(this.json);

    private final WorldModel world = new WorldModel(this.json, Long.MAX_VALUE);

    /** A keyframe, then its deltas. */
    private final List<ByteBuffer> received = new ArrayList<>();

    private final List<Frame> decoded = new ArrayList<>();

    private boolean binary;

    @Setup(Level.Trial)
    public void receive() {
        this.binary = this.wire.equals("binary");
        Herd herd = new Herd(1, 40);
        for (int index = 0; index < FRAMES; index++) {
            byte[] bytes = this.binary
                    ? herd.step().binary(index == 0)
                    : herd.step().text(index == 0).getBytes(StandardCharsets.UTF_8);
            this.received.add(ByteBuffer.allocateDirect(bytes.length).put(bytes).flip());
            this.decoded.add(this.decoder.decode(this.received.get(index), this.binary));
        }
        Herd.ring("me")
                .forEach((keyframe) ->
                        this.world.apply(this.decoder.decode(StandardCharsets.UTF_8.encode(keyframe), false)));
    }

    @Benchmark
    @OperationsPerInvocation(FRAMES)
    public void decodeFirst(Blackhole sink) {
        FrameDecoder empty = new FrameDecoder(this.json);
        this.received.forEach((bytes) -> sink.consume(empty.decode(bytes, this.binary)));
    }

    @Benchmark
    public Frame decodeAgain() {
        return this.decoder.decode(this.received.get(FRAMES - 1), this.binary);
    }

    @Benchmark
    @OperationsPerInvocation(FRAMES)
    public void applyFirst(Blackhole sink) {
        this.decoded.forEach((frame) -> requireNonNull(frame.zoneFrame()).transitions("forgotten"));
        applyAgain(sink);
    }

    @Benchmark
    @OperationsPerInvocation(FRAMES)
    public void applyAgain(Blackhole sink) {
        for (Frame frame : this.decoded) {
            sink.consume(this.world.apply(frame).forListeners(frame));
        }
    }
}
