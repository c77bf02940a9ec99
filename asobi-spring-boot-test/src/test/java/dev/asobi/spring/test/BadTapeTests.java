package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadTapeTests {

    @AutoClose
    private final EmbeddedAsobiServer server =
            EmbeddedAsobiServer.builder().virtualTime(true).start();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            ''                                         | line 1: this is not a tape
            PK and other bytes                         | line 1: this is not a tape
            {"asobi_tape":2,"client":"a"}              | line 1: the tape has version 2, and this release reads version 1
            HEAD                                       | line 1: the tape is cut off after this line
            \uFEFFHEAD;NOTE;END                        | line 3: the tape ends before its client has heard any frame
            {"asobi_tape":"1","client":"a"}            | line 1: the tape has version "1"
            HEAD;NOTE;                                 | line 2: the tape is cut off after this line
            HEAD;NOTE;{"ms":9,"recv":{"ty              | line 3: it is not a JSON object, so the tape may be cut off within it
            HEAD;;[1];END                              | line 3: it is not a JSON object
            HEAD;{"cut":true};END                      | line 2: it needs "ms"
            HEAD;{"ms":1,"recv":{}};END                | line 2: it needs a frame with a type
            HEAD;{"ms":1,"binary":"*"};END             | line 2: its "binary" is not base64
            HEAD;NOTE;{"ms":1,"cut":true};END          | line 3: its "ms" is earlier
            HEAD;END;HEAD                              | line 3: it follows the end of the tape
            """)
    void aFileThatIsNoWholeTapeIsRefusedWithItsLine(String lines, String problem, @TempDir Path directory)
            throws IOException {
        Path tape = Files.writeString(
                directory.resolve("bad.jsonl"),
                lines.replace("HEAD", "{\"asobi_tape\":1,\"client\":\"a\"}")
                        .replace("NOTE", "{\"ms\":5,\"note\":\"a step\"}")
                        .replace("END", "{\"ms\":9,\"note\":\"end of tape\"}")
                        .replace(";", "\r\n"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> this.server.replay(tape))
                .withMessageContaining("bad.jsonl, " + problem);
    }

    @Test
    void soAreARecordingAndAMissingFile() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> this.server.replay(Path.of("../fixtures/recordings/socket/chat.jsonl")))
                .withMessageContaining("line 1: this is not a tape");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> this.server.replay(Path.of("none.jsonl")))
                .withMessage("There is no tape at " + Path.of("none.jsonl").toAbsolutePath());
    }

    @Test
    void aReplayNeedsVirtualTime() {
        try (EmbeddedAsobiServer real = EmbeddedAsobiServer.builder().build()) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> real.replay(Path.of("none.jsonl")))
                    .withMessageContaining("replay needs virtual time");
        }
    }
}
