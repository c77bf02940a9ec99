package dev.asobi.spring.test.internal.game;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.test.internal.RawClient;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class BallotTests {

    /** The players are p to t, and t weighs three times as much as any other. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'method':'plurality'                  | {'p':'b','q':'b','t':'c'}                                   | b
            'method':'plurality'                  | {'p':'c','q':'b'}                                           | b
            'method':'weighted'                   | {'p':'b','q':'b','t':'c'}                                   | c
            'method':'approval'                   | {'p':['a','c'],'q':['b','c']}                               | c
            'method':'ranked'                     | {'p':['a'],'q':['a'],'r':['c'],'s':['c'],'t':['b','c']}     | c
            'quorum':0.5                          | {'p':'b','q':'b'}                                           | no_quorum
            'require_supermajority':true          | {'p':'b','q':'b','r':'c'}                                   | no_consensus
            'require_supermajority':true          | {'p':'b','q':'b','r':'b','s':'c'}                           | b
            'default_votes':{'r':'c','s':'c'}     | {'p':'b'}                                                   | c
            'delegation':{'r':'q'}                | {'p':'b','q':'c'}                                           | c
            """)
    void counts(String settings, String choices, String outcome) {
        Ballot ballot = ballot(settings);
        json(choices)
                .forEachEntry((player, choice) ->
                        assertThat(ballot.cast(player, choice)).isNull());
        JsonNode result = ballot.result();
        assertThat(result.path("status").asString(result.path("winner").asString()))
                .isEqualTo(outcome);
    }

    @Test
    void refuses() {
        Ballot ballot = ballot("'max_revotes':1");
        assertThat(ballot.cast("stranger", json("'a'"))).isEqualTo("not_eligible");
        assertThat(ballot.cast("p", json("['a','z']"))).isEqualTo("invalid_option");
        assertThat(ballot.cast("p", json("'a'"))).isNull();
        assertThat(ballot.cast("p", json("'b'"))).isNull();
        assertThat(ballot.cast("p", json("'c'"))).isEqualTo("rate_limited");
    }

    private static Ballot ballot(String settings) {
        return new Ballot(
                json("{'options':[{'id':'a'},{'id':'b'},{'id':'c'}],'tie_breaker':'first'," + settings + "}"),
                new TreeMap<>(Map.of("p", 1.0, "q", 1.0, "r", 1.0, "s", 1.0, "t", 3.0)),
                new SplittableRandom(1));
    }

    private static JsonNode json(String text) {
        return RawClient.json(text.replace('\'', '"'));
    }
}
