package dev.asobi.spring.http.economy;

import dev.asobi.spring.http.internal.wire.Segments;
import tools.jackson.databind.annotation.JsonDeserialize;

/** What a player holds of one currency. */
public record Wallet(
        @JsonDeserialize(using = Segments.Reader.class) String currency, long balance) {}
