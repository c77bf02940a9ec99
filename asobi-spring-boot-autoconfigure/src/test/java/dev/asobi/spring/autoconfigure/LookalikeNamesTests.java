package dev.asobi.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class LookalikeNamesTests {

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(AsobiAutoConfiguration.class))
            .withPropertyValues("asobi.url=http://127.0.0.1:1");

    @ParameterizedTest
    @CsvSource({
        "asobi.fleets, red-team, redteam, .size",
        "asobi.fleets, red-team, red_team, .size",
        "asobi.fleets, Red, red, .size",
        "asobi.servers, eu-west, euwest, .url",
        "asobi.servers.eu.fleets, red-team, redteam, .size",
        "asobi.join.ctx, team_id, teamId, ''",
        "asobi.fleets.red.bots[0].config, a-b, ab, .price"
    })
    void twoKeysThatBootCannotTellApartFailAtStartUp(String map, String one, String other, String leaf) {
        this.runner
                .withPropertyValues(map + "." + one + leaf + "=1", map + "." + other + leaf + "=2")
                .run((context) -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll(map + "." + one, map + "." + other, "cannot tell"));
    }

    @Test
    void soDoFleetsFromDifferentFiles() {
        this.runner
                .withPropertyValues("asobi.fleets.red-team.size=0", "asobi.fleets.red-team.secret=s")
                .withSystemProperties("asobi.fleets.redteam.size=0")
                .run((context) -> assertThat(context).getFailure().hasMessageContainingAll("red-team", "redteam"));
    }

    @Test
    void soDoThoseOfABuilder() {
        AsobiServer.Builder builder = AsobiServer.builder("http://127.0.0.1:1")
                .property("asobi.fleets.red-team.size", 0)
                .property("asobi.fleets.red-team.secret", "s")
                .property("asobi.fleets.redteam.size", 0);
        assertThatIllegalStateException().isThrownBy(builder::build).withMessageContainingAll("red-team", "redteam");
    }

    @Test
    void aPropertyCanStillBeOverriddenInAnotherSpelling() {
        this.runner
                .withPropertyValues("asobi.request-timeout=3s")
                .withSystemProperties("asobi.requestTimeout=4s")
                .run((context) -> assertThat(context).hasNotFailed());
    }
}
