package dev.asobi.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.load.AsobiLoad;
import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.test.EmbeddedAsobi;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.ActiveProfiles;

@SpringBootTest(
        properties = {
            "asobi.load.stages[0].size=5",
            "asobi.load.stages[0].ramp=8s",
            "asobi.load.stages[0].hold=5s",
            "asobi.load.report=target/flock"
        })
@ActiveProfiles("load")
@EmbeddedAsobi(virtualTime = true, seed = 7)
class FlockLoadTests {

    @Test
    void fiveSheepMeetTheThresholds(@Autowired AsobiLoad load) {
        LoadResult result = load.run();

        assertThat(result.passed()).as("%s", result).isTrue();
        assertThat(result.stages().get(0).figures().get("ack-lag.p50")).isLessThan(150);
    }
}
