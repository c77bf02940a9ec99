package dev.asobi.spring.support.internal.logging;

import org.jspecify.annotations.Nullable;
import org.springframework.core.log.LogFormatUtils;

/** Makes text from the server or a game safe for one log line. */
public final class LogText {

    private static final int MAX_LENGTH = 300;

    private LogText() {}

    /** Shortens a value and replaces its line breaks and control characters. */
    public static String of(@Nullable Object value) {
        // Wrapped, because Spring would put quotes around a plain string.
        return LogFormatUtils.formatValue(new Unquoted(String.valueOf(value)), MAX_LENGTH, true);
    }

    private record Unquoted(String text) {

        @Override
        public String toString() {
            return this.text;
        }
    }
}
