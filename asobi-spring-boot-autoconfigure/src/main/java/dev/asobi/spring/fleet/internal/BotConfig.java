package dev.asobi.spring.fleet.internal;

import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** The {@code config} of one bot: its fleet's, with its own on top. */
public interface BotConfig {

    /** Binds and validates it. A bot that has none gives {@code null} if that is allowed, and otherwise fails. */
    @Nullable
    Object as(ResolvableType type, boolean nullable);

    /** Complains of the settings that no call of {@link #as} has read. */
    void checkAllRead();
}
