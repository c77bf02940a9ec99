package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** A test's own game, through the annotation. The manual quotes it. */
@SpringJUnitConfig(MineTests.Application.class)
@DirtiesContext(classMode = DirtiesContext.ClassMode.AFTER_EACH_TEST_METHOD)
@EmbeddedAsobi(game = "classpath:mine", virtualTime = true)
class MineTests {

    @Test
    void diggingPays(@Autowired EmbeddedAsobiServer server) {

        Puppet miner = server.puppet("miner").enterMatch("default");
        server.data().grant(miner.id(), "gold", 100);

        miner.input(Map.of("depth", 3));
        server.advance(Duration.ofSeconds(1));

        assertThat(server.data().balance(miner.id(), "gold")).isEqualTo(103);
    }

    @Test
    void diggingUpwardsIsAnError(@Autowired EmbeddedAsobiServer server) {
        server.expectScriptError("dug upwards");

        server.puppet("miner").enterMatch("default").input(Map.of("depth", -1));
        server.advance(Duration.ofSeconds(1));

        assertThat(server.state().scriptErrors())
                .containsExactly(new ScriptError("match.lua", 12, "handle_input", "dug upwards!"));
    }

    @Test
    void anUnexpectedErrorFailsItsOwnTestOnly(@Autowired EmbeddedAsobiServer server) throws Exception {
        TestContextManager manager = new TestContextManager(MineTests.class);
        manager.prepareTestInstance(this);
        server.puppet("miner").enterMatch("default").input(Map.of("depth", 0.5));
        server.advance(Duration.ofSeconds(1));
        server.reset();

        assertThatThrownBy(() -> manager.afterTestMethod(this, Object.class.getMethod("toString"), null))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("match.lua:13: in handle_input: game.economy.grant failed: the amount must be");
    }

    @Configuration
    static class Application {}
}
