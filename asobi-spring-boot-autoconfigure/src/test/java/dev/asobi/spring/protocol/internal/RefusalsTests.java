package dev.asobi.spring.protocol.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalsTests {

    private final AsobiJson json = new AsobiJson();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            world.find_or_create | not_found    | ws.request_failed       | The request failed. See `details.reason`.                 | {'reason':'not_found'}       | (not_found): The server has no such mode: 'walkres'
            world.create         | not_found    | ws.request_failed       | The request failed. See `details.reason`.                 | {'reason':'not_found'}       | (not_found): The server has no such mode: 'walkres'
            match.find_or_create | not_found    | ws.request_failed       | The request failed. See `details.reason`.                 | {'reason':'not_found'}       | (not_found): The server has no such mode: 'walkres'
            matchmaker.add       | unknown_mode | matchmaker.unknown_mode | No game mode is configured under this name.               | {}                           | (unknown_mode): The server has no such mode: 'walkres'
            matchmaker.remove    | not_found    | ws.request_failed       | The request failed. See `details.reason`.                 | {'reason':'not_found'}       | (not_found)
            match.join           | join_refused | match.join_refused      | The game refused this join. See `details.refused_reason`. | {'refused_reason':'pay $1'}  | (join_refused): The game refused this join: pay $1
            match.join           | join_refused | match.join_refused      | The game refused this join. See `details.refused_reason`. | {}                           | (join_refused): The game refused this join
            a.b                  | invalid      | validation_failed       | One or more fields are invalid. See `details`.            | {'name':'short'}             | (invalid): One or more fields are invalid: {name=short}
            match.join           | match_full   | match.full              | The match is full.                                        | {}                           | (match_full): The match is full.
            """)
    void aMessageGivesTheReasonInPlace(
            String request, String reason, String code, String said, String details, String expected) {
        Frame refusal = WireSamples.text(
                new FrameDecoder(this.json),
                "{'type':'error','payload':{'reason':'%s','error':{'code':'%s','message':'%s','details':%s}}}"
                        .formatted(reason, code, said, details));

        assertThat(Refusals.of(new OutgoingFrame(request, Map.of("mode", "walkres"), this.json), refusal))
                .hasMessage("The server refused " + request + " " + expected);
    }
}
