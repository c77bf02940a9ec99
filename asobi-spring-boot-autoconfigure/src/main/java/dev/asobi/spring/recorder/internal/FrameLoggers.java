package dev.asobi.spring.recorder.internal;

import dev.asobi.spring.support.internal.ClientGroup;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Says whose frames are printed. It goes by the levels that are configured, since asking a logger would create it, and
 * logging systems keep every logger for ever.
 *
 * @param prefix the logger of all of one server's clients
 * @param traces whether each logger that has a level is at TRACE; the root logger's name is empty
 */
public record FrameLoggers(String prefix, Map<String, Boolean> traces) {

    public static final String BASE = "dev.asobi.spring.frames";

    public static final FrameLoggers NONE = new FrameLoggers(BASE, Map.of());

    /** Returns the logger of a client, which is named like its path at the endpoint. */
    public String nameOf(ClientGroup group, String client) {
        String own = group.isFleet() ? client.substring(group.name().length() + 1) : client;
        return this.prefix + "." + group.name() + (own.equals(ClientGroup.DEFAULT) ? "" : "." + own);
    }

    /** Returns the log of a client, or {@code null} if it would print nothing. */
    public @Nullable Log of(ClientGroup group, String client) {
        if (!this.traces.containsValue(true)) {
            return null;
        }
        String name = nameOf(group, client);
        String nearest = name;
        while (!nearest.isEmpty() && !this.traces.containsKey(nearest)) {
            nearest = nearest.substring(0, Math.max(0, nearest.lastIndexOf('.')));
        }
        return this.traces.getOrDefault(nearest, false) ? LogFactory.getLog(name) : null;
    }
}
