package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.asobi.spring.test.internal.game.Game;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GameLocationTests {

    @ParameterizedTest
    @CsvSource({
        "file:../game, meadow",
        "file:../game/, meadow",
        "../fixtures/other-games, nest",
        "classpath:mine, default",
        "classpath:/mine/, default",
        "mine, default"
    })
    void findsAFolder(String location, String mode) {
        assertThat(Game.load(GameLocation.resolve("@EmbeddedAsobi's game", location))
                        .mode(mode))
                .isNotNull();
    }

    @ParameterizedTest
    @CsvSource({
        "file:nowhere, nowhere: there is no such folder",
        "nowhere, nowhere: there is no such folder",
        "classpath:nowhere, classpath:nowhere is not on the class path",
        "../game/meadow.lua, 'it is a file, and a game is a folder'",
        "http://localhost/game, must start with file: or classpath:"
    })
    void saysWhatIsWrong(String location, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Game.load(GameLocation.resolve("@EmbeddedAsobi's game", location)))
                .withMessageContaining(message);
    }

    @Test
    void findsAFolderInAJar(@TempDir Path directory) throws IOException {
        Path jar = directory.resolve("game.jar");
        try (FileSystem files = FileSystems.newFileSystem(jar, Map.of("create", "true"))) {
            Files.copy(
                    GameLocation.resolve("@EmbeddedAsobi's game", "mine").resolve("match.lua"),
                    Files.createDirectory(files.getPath("/mine")).resolve("match.lua"));
        }
        Path folder = GameLocation.resolve("@EmbeddedAsobi's game", "jar:" + jar.toUri() + "!/mine");
        assertThat(Game.load(folder).mode("default")).isNotNull();
        folder.getFileSystem().close();
    }
}
