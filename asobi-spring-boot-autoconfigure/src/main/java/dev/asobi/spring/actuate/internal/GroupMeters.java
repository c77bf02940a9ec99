package dev.asobi.spring.actuate.internal;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.protocol.internal.FrameTypes;
import dev.asobi.spring.support.internal.CappedNames;
import dev.asobi.spring.support.internal.ClientEvents.DropReason;
import dev.asobi.spring.support.internal.ClientEvents.ReconnectCause;
import dev.asobi.spring.support.internal.ClientMeters;
import dev.asobi.spring.support.internal.ServerBeans;
import io.micrometer.common.KeyValues;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.noop.NoopMeter;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Records the events of one group's clients in the counters and timers that {@link AsobiMeter} lists. */
public final class GroupMeters implements ClientMeters {

    private final MeterRegistry registry;

    private final String group;

    private final ServerBeans server;

    private final Map<DropReason, Counter> dropped = new EnumMap<>(DropReason.class);

    private final Map<ReconnectCause, Counter> reconnects = new EnumMap<>(ReconnectCause.class);

    private final ByName<Counter> received = new ByName<>((type) -> counter(AsobiMeter.FRAMES, "in", type));

    private final ByName<Counter> sent = new ByName<>((type) -> counter(AsobiMeter.FRAMES, "out", type));

    private final ByName<Timer> succeeded = new ByName<>((topic) -> timer(AsobiMeter.LISTENER, topic, "success"));

    private final ByName<Timer> failed = new ByName<>((topic) -> timer(AsobiMeter.LISTENER, topic, "error"));

    private final Timer ackLag;

    private final Timer heartbeats;

    private final Timer matchWaits;

    private final Timer stateIntervals;

    private final Counter gaps;

    public GroupMeters(MeterRegistry registry, ServerBeans server, String group) {
        this.server = server;
        this.registry = registry;
        this.group = group;
        this.ackLag = timer(AsobiMeter.ACK_LAG);
        this.heartbeats = timer(AsobiMeter.HEARTBEAT_RTT);
        this.matchWaits = timer(AsobiMeter.MATCH_WAIT);
        this.stateIntervals = timer(AsobiMeter.MATCH_STATE_INTERVAL);
        this.gaps = counter(AsobiMeter.WORLD_GAPS);
        // Registered at zero, or a rate over the first event would show nothing.
        for (DropReason reason : DropReason.values()) {
            this.dropped.put(reason, counter(AsobiMeter.FRAMES_DROPPED, Report.lowerCase(reason)));
        }
        for (ReconnectCause cause : ReconnectCause.values()) {
            this.reconnects.put(cause, counter(AsobiMeter.RECONNECTS, Report.lowerCase(cause)));
        }
    }

    @Override
    public KeyValues tags() {
        return KeyValues.of(AsobiMeter.tagsOf(this.server), Tag::getKey, Tag::getValue);
    }

    @Override
    public @Nullable Map<String, Number> ackLag() {
        return (this.ackLag instanceof NoopMeter)
                ? null
                : Map.of("count", this.ackLag.count(), "totalMs", this.ackLag.totalTime(TimeUnit.MILLISECONDS));
    }

    private Counter counter(AsobiMeter meter, String... tags) {
        return Counter.builder(meter.id())
                .description(meter.description())
                .tags(meter.tags(this.server, this.group, tags))
                .register(this.registry);
    }

    private Timer timer(AsobiMeter meter, String... tags) {
        return Timer.builder(meter.id())
                .description(meter.description())
                .tags(meter.tags(this.server, this.group, tags))
                .register(this.registry);
    }

    @Override
    public void frameReceived(@Nullable String type, ByteBuffer content, boolean binary) {
        if (type != null) {
            this.received.get(type).increment();
        }
    }

    @Override
    public void frameSent(String type, byte[] text, int maskedBytes) {
        this.sent.get(type).increment();
    }

    @Override
    public void frameDropped(DropReason reason) {
        requireNonNull(this.dropped.get(reason)).increment();
    }

    @Override
    public void reconnecting(ReconnectCause cause) {
        requireNonNull(this.reconnects.get(cause)).increment();
    }

    @Override
    public void ackLagMeasured(long lagNanos) {
        this.ackLag.record(lagNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void heartbeatAnswered(long roundTripNanos) {
        this.heartbeats.record(roundTripNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void matched(long waitNanos) {
        this.matchWaits.record(waitNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void matchStateReceived(long intervalNanos) {
        this.stateIntervals.record(intervalNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void worldGap() {
        this.gaps.increment();
    }

    @Override
    public void listenerRan(String topic, boolean succeeded, long nanos) {
        (succeeded ? this.succeeded : this.failed).get(topic).record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public Policy policy(String name) {
        return new PolicyMeters(
                counter(AsobiMeter.FLEET_SERVED, name),
                timer(AsobiMeter.FLEET_WAIT, name),
                counter(AsobiMeter.FLEET_UNMET, name));
    }

    private record PolicyMeters(Counter servedPeople, Timer waits, Counter unmetPeople) implements Policy {

        @Override
        public void served(int people, long waitNanos) {
            this.servedPeople.increment(people);
            this.waits.record(waitNanos, TimeUnit.NANOSECONDS);
        }

        @Override
        public void unmet(int people) {
            this.unmetPeople.increment(people);
        }
    }

    /** Meters by a name that the game can choose. The server's own names never count against the cap. */
    private static final class ByName<M> {

        private final Map<String, M> meters = new ConcurrentHashMap<>();

        private final CappedNames names = new CappedNames();

        private final Function<String, M> register;

        ByName(Function<String, M> register) {
            this.register = register;
        }

        M get(String name) {
            M meter = this.meters.get(name);
            return (meter != null)
                    ? meter
                    : this.meters.computeIfAbsent(
                            FrameTypes.RECORDS.containsKey(name) ? name : this.names.cap(name), this.register);
        }
    }
}
