package dev.asobi.spring.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AsobiCredentialsTests {

    private static final String SECRET = "+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/s=";

    @Test
    void noToStringShowsASecret() {
        GuestDevice device = new GuestDevice("device", SECRET);
        assertThat(List.of(
                        AsobiCredentials.password("ada", SECRET).orRegister("Ada"),
                        AsobiCredentials.token(SECRET),
                        AsobiCredentials.guest(device),
                        AsobiCredentials.oauth("google", SECRET),
                        new AsobiTokenStore.Tokens("id", "ada", SECRET, SECRET, Instant.EPOCH, SECRET)))
                .allSatisfy((value) -> assertThat(value.toString()).doesNotContain("v7"));
    }

    @Test
    void aTokenLosesTheLineBreakOfTheFileItCameFrom() {
        assertThat(AsobiCredentials.token("abc\n")).isEqualTo(AsobiCredentials.token("abc"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Bearer hush", "hush\r\nX-Admin: 1", "hushö"})
    void aTokenThatCannotBeAHeaderIsRefusedUnquoted(String token) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AsobiCredentials.token(token))
                .withMessageContaining("printable ASCII")
                .withMessageNotContaining("hush");
    }

    @Test
    void emptyPartsAreNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AsobiCredentials.password("", "x"))
                .withMessageContaining("username");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AsobiCredentials.password("x", ""))
                .withMessageContaining("password");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AsobiCredentials.oauth(" ", "x"))
                .withMessageContaining("provider");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AsobiCredentials.token(" "))
                .withMessageContaining("token");
    }

    @Test
    void aDeviceIdIsMeasuredInBytes() {
        assertThat(new GuestDevice("x".repeat(255), SECRET).id()).hasSize(255);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new GuestDevice("ö".repeat(128), SECRET))
                .withMessageContaining("255 bytes, but is 256");
    }

    @Test
    void generatedDevicesDiffer() {
        GuestDevice one = GuestDevice.generate();
        GuestDevice other = GuestDevice.generate();
        assertThat(one.id()).isNotEqualTo(other.id());
        assertThat(one.secret()).isNotEqualTo(other.secret());
    }
}
