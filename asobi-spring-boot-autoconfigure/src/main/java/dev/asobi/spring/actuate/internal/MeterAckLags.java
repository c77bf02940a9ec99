package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.support.internal.ServerBeans;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The ack lag that a registry holds. */
public record MeterAckLags(MeterRegistry registry) implements AckLags {

    @Override
    public @Nullable Map<String, Number> of(ServerBeans server, String group) {
        Timer timer = this.registry
                .find(AsobiMeter.ACK_LAG.id())
                .tags(AsobiMeter.ACK_LAG.tags(group).and(GroupMeters.tagsOf(server)))
                .timer();
        return (timer != null)
                ? Map.of("count", timer.count(), "totalMs", timer.totalTime(TimeUnit.MILLISECONDS))
                : null;
    }
}
