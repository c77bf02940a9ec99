package dev.asobi.spring.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.http.economy.Wallet;
import dev.asobi.spring.http.leaderboards.LeaderboardEntry;
import dev.asobi.spring.http.players.Player;
import dev.asobi.spring.http.storage.Save;
import dev.asobi.spring.http.storage.StorageObject;
import dev.asobi.spring.protocol.internal.FrameTypes;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.springframework.core.Nullness;

/** Keeps the fields that the manual lists for a record in step with the code. */
class RecordTablesTests {

    @Test
    void everyFrameIsListedWithItsFields() throws IOException {
        assertThat(Files.readString(Path.of("../docs/listeners.md")))
                .contains(FrameTypes.RECORDS.values().stream()
                        .map(RecordTablesTests::cellsOf)
                        .toList());
    }

    @Test
    void theCommonRepliesOfRoutesAreListedWithTheirFields() throws IOException {
        assertThat(Files.readString(Path.of("../docs/extensions-and-http.md")))
                .contains(
                        List.of(Player.class, Save.class, StorageObject.class, Wallet.class, LeaderboardEntry.class)
                                .stream()
                                .map(RecordTablesTests::cellsOf)
                                .toList());
    }

    private static String cellsOf(Class<?> type) {
        return Arrays.stream(type.getRecordComponents())
                .map(RecordTablesTests::nameOf)
                .collect(Collectors.joining(", ", "| `" + type.getSimpleName() + "` | ", " |"));
    }

    private static String nameOf(RecordComponent field) {
        boolean nullable = Nullness.forMethodReturnType(field.getAccessor()) == Nullness.NULLABLE;
        return "`" + field.getName() + (nullable ? "`?" : "`");
    }
}
