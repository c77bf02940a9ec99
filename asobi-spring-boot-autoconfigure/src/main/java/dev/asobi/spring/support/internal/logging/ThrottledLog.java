package dev.asobi.spring.support.internal.logging;

import dev.asobi.spring.support.internal.CappedNames;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.jspecify.annotations.Nullable;

/** Logs each kind of problem once a minute, so that a thousand bots with one problem write one line. */
public final class ThrottledLog {

    private static final long INTERVAL = TimeUnit.MINUTES.toNanos(1);

    private final Map<String, Kind> kinds = new HashMap<>();

    private final CappedNames names = new CappedNames();

    private final Log logger;

    private final Scheduler clock;

    private final String prefix;

    /** @param prefix what each line begins with */
    public ThrottledLog(Log logger, Scheduler clock, String prefix) {
        this.prefix = prefix;
        this.clock = clock;
        this.logger = logger;
    }

    public String prefix() {
        return this.prefix;
    }

    public void warn(String kind, Supplier<String> message) {
        String suffix = admit(kind, true);
        if (suffix != null) {
            this.logger.warn(this.prefix + message.get() + suffix);
        } else if (this.logger.isDebugEnabled()) {
            this.logger.debug(this.prefix + message.get());
        }
    }

    public void warnOnce(String kind, Supplier<String> message) {
        if (admit(kind, false) != null) {
            this.logger.warn(this.prefix + message.get());
        }
    }

    public void errorOnce(String kind, Supplier<String> message) {
        if (admit(kind, false) != null) {
            this.logger.error(this.prefix + message.get());
        }
    }

    public void error(String kind, Supplier<String> message, @Nullable Throwable cause) {
        String suffix = admit(kind, true);
        if (suffix != null) {
            this.logger.error(this.prefix + message.get() + suffix, cause);
        } else if (this.logger.isDebugEnabled()) {
            this.logger.debug(this.prefix + message.get(), cause);
        }
    }

    private synchronized @Nullable String admit(String name, boolean repeats) {
        long now = this.clock.nanoTime();
        String key = this.names.cap(name);
        Kind kind = this.kinds.get(key);
        if (kind != null && (!repeats || now - kind.loggedAt < INTERVAL)) {
            kind.skipped++;
            return null;
        }
        this.kinds.put(key, new Kind(now));
        return (kind == null || kind.skipped == 0) ? "" : " (and %d more like it)".formatted(kind.skipped);
    }

    private static final class Kind {

        private final long loggedAt;

        private long skipped;

        Kind(long loggedAt) {
            this.loggedAt = loggedAt;
        }
    }
}
