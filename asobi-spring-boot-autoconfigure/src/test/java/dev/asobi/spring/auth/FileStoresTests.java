package dev.asobi.spring.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.asobi.spring.auth.AsobiTokenStore.Key;
import dev.asobi.spring.auth.AsobiTokenStore.Tokens;
import dev.asobi.spring.protocol.AsobiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The literal files here are stored formats: every later release must open them. */
class FileStoresTests {

    private static final String DEVICE_V1 = """
            {"version":1,"device_id":"device-k1","device_secret":"+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/s="}
            """;

    private static final String TOKENS_V1_NAME = "28bb34c8ff20292b80bb34e3fb971c2d.json";

    private static final String TOKENS_V1 = """
            {"version":1,"server":"http://localhost:8084","identity":"password:warden","player_id":"p1",\
            "username":"warden","access_token":"ACCESS_1","refresh_token":"REFRESH_1",\
            "issued_at":"2026-12-25T16:41:02Z","check":"05adc9f8"}
            """;

    private static final Key KEY = new Key("http://localhost:8084", "password:warden");

    private static final Tokens TOKENS =
            new Tokens("p1", "warden", "ACCESS_1", "REFRESH_1", Instant.parse("2026-12-25T16:41:02Z"), "05adc9f8");

    @TempDir
    Path directory;

    @Test
    void opensADeviceFileOfVersion1() throws IOException {
        Path file = Files.writeString(this.directory.resolve("device.json"), DEVICE_V1);
        assertThat(GuestDeviceStore.file(file).loadOrCreate())
                .isEqualTo(new GuestDevice("device-k1", "+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/s="));
    }

    @Test
    void writesADeviceFileOfVersion1AndKeepsItUntilForgotten() {
        Path file = this.directory.resolve("a/b/device.json");
        GuestDevice device = GuestDeviceStore.file(file).loadOrCreate();
        assertThat(file)
                .hasContent("{\"version\":1,\"device_id\":\"%s\",\"device_secret\":\"%s\"}"
                        .formatted(device.id(), device.secret()));
        assertThat(GuestDeviceStore.file(file).loadOrCreate()).isEqualTo(device);
        GuestDeviceStore.file(file).forget();
        assertThat(GuestDeviceStore.file(file).loadOrCreate()).isNotEqualTo(device);
    }

    @Test
    void storesThatRaceForOneFileAgreeOnTheDevice() {
        Path file = this.directory.resolve("device.json");
        List<CompletableFuture<GuestDevice>> racers = Stream.generate(() -> CompletableFuture.supplyAsync(
                        GuestDeviceStore.file(file)::loadOrCreate, (task) -> new Thread(task).start()))
                .limit(16)
                .toList();
        assertThat(racers.stream().map(CompletableFuture::join).distinct()).hasSize(1);
        assertThat(this.directory.toFile().list()).containsExactly("device.json");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                    | no version
            []                                                    | no version
            {"version":1,"device_secret":hush                     | not JSON
            {"version":2,"device_id":"d","device_secret":"hush"}  | version 2, from a newer release
            {"version":1,"device_id":"d","device_secret":"hush"}  | 32 to 128 bytes
            {"version":1,"device_id":7}                           | id must not be empty
            """)
    void anUnusableDeviceFileIsAnErrorAndIsLeftAlone(String content, String cause) throws IOException {
        Path file = Files.writeString(this.directory.resolve("device.json"), content);
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(GuestDeviceStore.file(file)::loadOrCreate)
                .withMessageContainingAll(file.toString(), cause)
                .withMessageNotContaining("hush")
                .withNoCause();
        assertThat(Files.readString(file)).isEqualTo(content);
    }

    @Test
    void opensATokenFileOfVersion1() throws IOException {
        Files.writeString(this.directory.resolve(TOKENS_V1_NAME), TOKENS_V1);
        assertThat(AsobiTokenStore.directory(this.directory).load(KEY)).contains(TOKENS);
    }

    @Test
    void writesATokenFileOfVersion1InPlaceOfTheLast() {
        AsobiTokenStore store = AsobiTokenStore.directory(this.directory);
        store.save(KEY, new Tokens("p0", "warden", "old", "old", Instant.EPOCH, "0"));
        store.save(KEY, TOKENS);
        assertThat(this.directory.toFile().list()).containsExactly(TOKENS_V1_NAME);
        assertThat(this.directory.resolve(TOKENS_V1_NAME)).content().isEqualTo(TOKENS_V1);
        store.delete(KEY);
        assertThat(store.load(KEY)).isEmpty();
    }

    @Test
    void keysNeverShareAFileOrLeaveTheDirectory() {
        AsobiTokenStore store = AsobiTokenStore.directory(this.directory.resolve("tokens"));
        store.save(KEY, TOKENS);
        store.save(new Key(KEY.server(), "password:WARDEN"), TOKENS);
        store.save(new Key("http://localhost:8085", KEY.identity()), TOKENS);
        store.save(new Key(KEY.server(), "guest:/../../" + "x".repeat(240)), TOKENS);
        assertThat(this.directory.resolve("tokens").toFile().list()).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({
        "8084,8085,another server",
        "\"version\":1,\"version\":2,newer release",
        "2026-12,soon,time of issue",
        "ACCESS_1,ACCESS 1,access token",
        "\"REFRESH_1\",REFRESH_1,not JSON"
    })
    void aDamagedTokenFileIsNamedButNotQuoted(String from, String to, String cause) throws IOException {
        Files.writeString(this.directory.resolve(TOKENS_V1_NAME), TOKENS_V1.replace(from, to));
        assertThatIllegalStateException()
                .isThrownBy(() -> AsobiTokenStore.directory(this.directory).load(KEY))
                .withMessageContainingAll(TOKENS_V1_NAME, cause)
                .withMessageNotContainingAny("ACCESS", "REFRESH")
                .withNoCause();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void filesAndNewDirectoriesAreTheOwnersAlone() throws IOException {
        Path tokens = this.directory.resolve("tokens");
        AsobiTokenStore.directory(tokens).save(KEY, TOKENS);
        GuestDeviceStore.file(tokens.resolve("device.json")).loadOrCreate();
        assertThat(permissions(tokens)).isEqualTo("rwx------");
        assertThat(permissions(tokens.resolve(TOKENS_V1_NAME))).isEqualTo("rw-------");
        assertThat(permissions(tokens.resolve("device.json"))).isEqualTo("rw-------");
    }

    private static String permissions(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
