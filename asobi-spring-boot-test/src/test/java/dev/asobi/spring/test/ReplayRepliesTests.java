package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayRepliesTests {

    @AutoClose
    private final EmbeddedAsobiServer server =
            EmbeddedAsobiServer.builder().virtualTime(true).start();

    @ParameterizedTest
    @CsvSource({"dm.send, content, asobi-owner/1 0a hello ff 0 -", "vote.veto, vote_id, resumed"})
    void aRequestGetsItsReplyAfterAnAutomaticFrameOfItsType(
            String type, String field, String automatic, @TempDir Path directory) throws IOException {
        String tape = """
                {"asobi_tape":1,"client":"ada"}
                {"ms":0,"recv":{"type":"session.connected","payload":{"player_id":"recorded-id"}}}
                {"ms":1,"send":{"type":"TYPE","cid":"1","payload":{"FIELD":"AUTOMATIC"}}}
                {"ms":2,"recv":{"type":"done","cid":"1","payload":{"to":"the client"}}}
                {"ms":500,"send":{"type":"TYPE","cid":"2","payload":{"FIELD":"hello"}}}
                {"ms":501,"recv":{"type":"done","cid":"2","payload":{"to":"the bot"}}}
                {"ms":900,"note":"end of tape"}
                """.replace("TYPE", type).replace("FIELD", field).replace("AUTOMATIC", automatic);
        Replay replay = this.server.replay(Files.writeString(directory.resolve("ada.jsonl"), tape));
        Puppet ada = this.server.puppet("ada");
        assertThat(ada.request(type, Map.of(field, "hello")).path("to").asString())
                .isEqualTo("the bot");
        assertThat(replay.firstDifference()).isEmpty();
    }
}
