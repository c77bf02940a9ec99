package dev.asobi.spring.listener.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicTyposTests {

    @ParameterizedTest
    @CsvSource({
        "chat.mesage, chat.message",
        "chat.messages, chat.message",
        "wrold.tick, world.tick",
        "world_tick, world.tick",
        "World.Tick, world.tick",
        "world.phase-changed, world.phase_changed",
        "entity.appeard, entity.appeared",
        "mtach.*, match.*",
        "world.tick,",
        "game.message,",
        "world.*,",
        "*,",
        "match.lost,",
        "match.started,",
        "world.caught,",
        "quests.*,"
    })
    void aTopicOneSlipFromTheProtocolsIsRecognised(String typed, String meant) {
        assertThat(TopicTypos.meant(typed)).isEqualTo(Optional.ofNullable(meant));
    }
}
