package dev.asobi.spring.auth.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.test.TestPlayer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TokenOwnersTests {

    @AutoClose
    private final AuthRig rig = new AuthRig();

    @Test
    void anAnswerIsKeptOnlyBriefly() {
        TestPlayer ada = this.rig.server.newPlayer();
        TokenOwners owners = this.rig.context().owners();
        owners.identify(ada.accessToken());
        this.rig.server.faults().expireAllTokens();
        this.rig.clock.advance(TokenOwners.CACHE_TIME.minusMillis(1));
        assertThat(owners.identify(ada.accessToken())).isEqualTo(ada.id());
        this.rig.clock.advance(Duration.ofMillis(1));
        assertThat(AuthRig.failureOf(() -> owners.identify(ada.accessToken())).code())
                .isEqualTo(TokenOwners.INVALID_TOKEN);
    }

    @Test
    void theOldestAnswerMakesRoom() {
        TokenOwners owners = new TokenOwners(this.rig.context().http(), this.rig.clock, 2);
        List<TestPlayer> players =
                Stream.generate(this.rig.server::newPlayer).limit(3).toList();
        IntStream.of(0, 1, 2, 1, 2)
                .forEach((index) -> owners.identify(players.get(index).accessToken()));
        assertThat(this.rig.calls()).hasSize(3);
        owners.identify(players.get(0).accessToken());
        assertThat(this.rig.calls()).hasSize(4);
    }
}
