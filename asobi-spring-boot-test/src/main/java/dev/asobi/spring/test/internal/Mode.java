package dev.asobi.spring.test.internal;

import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The game modes, as the scripts of the same names declare them. */
enum Mode {
    DEMO(2, 2),
    PARTY(4, 4),
    ARENA(1, 4),
    MEADOW(1, 500),
    MEADOW_TTL(1, 500);

    final int matchSize;

    final int maxPlayers;

    Mode(int matchSize, int maxPlayers) {
        this.matchSize = matchSize;
        this.maxPlayers = maxPlayers;
    }

    static @Nullable Mode named(String name) {
        return Stream.of(values())
                .filter(mode -> mode.id().equals(name))
                .findFirst()
                .orElse(null);
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean isWorld() {
        return this == MEADOW || this == MEADOW_TTL;
    }

    /** Whether its places are listed and open to {@code find_or_create}. */
    boolean isPublic() {
        return this != DEMO && this != PARTY;
    }

    long playerTtlMillis() {
        return (this == MEADOW_TTL) ? 10_000 : 0;
    }

    long emptyGraceMillis() {
        return (this == MEADOW_TTL) ? 20_000 : 5_000;
    }
}
