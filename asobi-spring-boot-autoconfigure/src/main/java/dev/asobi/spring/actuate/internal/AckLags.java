package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.support.internal.ServerBeans;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the meter {@code asobi.ack.lag} for the endpoint, which must also load without Micrometer. */
@FunctionalInterface
public interface AckLags {

    AckLags NONE = (server, group) -> null;

    /** Returns a group's {@code count} and {@code totalMs}, or {@code null} if it has no such meter. */
    @Nullable
    Map<String, Number> of(ServerBeans server, String group);
}
