package dev.asobi.spring.auth.internal;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.auth.AsobiTokenStore.Key;
import dev.asobi.spring.auth.AsobiTokenStore.Tokens;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.auth.GuestDeviceStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.util.FileSystemUtils;

/**
 * Opens the files that an application on release 3ea6cdc wrote when it signed in to an embedded server, as a guest and
 * with a password, and H2's dump of the table that one on a107b7c wrote. Users hold files like them, so they must never be edited or written again.
 */
class ReleasedFilesTests {

    private static final String SERVER = "http://127.0.0.1:18084";

    @TempDir
    Path directory;

    @BeforeEach
    void copyTheFiles() throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/stored/3ea6cdc"), this.directory);
    }

    @Test
    void theDeviceFileOpensWhole() {
        assertThat(devices().loadOrCreate())
                .isEqualTo(new GuestDevice(
                        "a5c3f6e6-a0e8-4673-b8ee-2144cfe34e51", "0us3s66H8MoenL16CnMPhSKRSGFPhj5cl3Q19Upuodc="));
    }

    @Test
    void aGuestFindsItsTokensWhole() {
        assertFinds(
                AsobiCredentials.guest(devices()),
                new Tokens(
                        "63bc3e26-6bfb-4467-9e58-131e80319bc5",
                        "guest_4b050e57bd4e8424",
                        "nJgRUotrGAAu1OxzucSdPjxg4ILPreIXBX2ZnFFhtw8=",
                        "j8qEh2Av/1gewVq1Jhyd7TVFEsMLm7GEK859FMd1KUM=",
                        Instant.parse("2026-12-26T11:04:46.594952750Z"),
                        "7040fe81"));
    }

    @Test
    void anAccountFindsItsTokensWhole() {
        assertFinds(
                AsobiCredentials.password("warden", "pässword-of-the-fixture"),
                new Tokens(
                        "2fc285ce-75e9-46cb-ae11-4d3d3898110c",
                        "warden",
                        "v33jGOFJfjczJe1vDs2Y3DrHMN2F73Q3eIgO48cgXV0=",
                        "gDKT3ATwn9mQ0+y13CL7qjghab90Yk2ZO7Xb71u1N1o=",
                        Instant.parse("2026-12-26T11:04:47.009073649Z"),
                        "c9fe9c4a"));
    }

    @Test
    void anAccountFindsItsRowInTheTableWhole() {
        EmbeddedDatabase database = new EmbeddedDatabaseBuilder()
                .setType(EmbeddedDatabaseType.H2)
                .generateUniqueName(true)
                .addScript("stored/a107b7c/asobi_tokens.sql")
                .build();
        try {
            assertFinds(
                    AsobiTokenStore.jdbc(database),
                    AsobiCredentials.password("warden", "pässword-of-the-fixture"),
                    new Tokens(
                            "01a2c55f-fa2b-7000-8f33-80db83c02134",
                            "warden",
                            "OBL1YGWEC+gDEStFu7d9z6IS28SulvEThlrhfKCiOzQ=",
                            "crC4ywkEBTWRL+xfPF4qTd+f9pCy1Ep0g7uORTPVoB4=",
                            Instant.parse("2026-12-30T05:15:31.254311952Z"),
                            "67e3e43c"));
        } finally {
            database.shutdown();
        }
    }

    private void assertFinds(AsobiCredentials credentials, Tokens expected) {
        assertFinds(AsobiTokenStore.directory(this.directory.resolve("tokens")), credentials, expected);
    }

    private static void assertFinds(AsobiTokenStore store, AsobiCredentials credentials, Tokens expected) {
        Identity identity = Identity.of(() -> credentials);
        Key key = new Key(SERVER, requireNonNull(identity.storedAs()));
        assertThat(store.load(key)).contains(expected);
        assertThat(identity.check(expected.refreshToken())).isEqualTo(expected.check());
    }

    private GuestDeviceStore devices() {
        return GuestDeviceStore.file(this.directory.resolve("device.json"));
    }
}
