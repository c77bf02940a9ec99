package dev.asobi.spring.fleet.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.GuestDevice;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The derivation is a stored format. These vectors, computed with Python's hmac module, must never change. */
class BotIdentitiesTests {

    @ParameterizedTest
    @CsvSource({
        "correct horse, wolves, 0, k607L84EQNKEwVbR36y5M99ctKAhsKoA6BeipoBIbWY, AFpwyBdhpVNxYiZBNUhm2HcJmhN2WEUW4UW8wOLcZ7Y=",
        "correct horse, wolves, 199, uNCRx6hUHzsiE9Xh-nKUDr8N_ZPSaDxRSn9eY8ifQP0, +oDTCTr27yCuIiYFeQ3kOjd8ezdM/3u84iB6HRF3Ht0=",
        "sécret, a_b-C, 999999, OJYV5SJcAUOVhyc5gwNoAfCoG9X170LrM13cD2hkaqU, 9G8fnsoSoLsx/Vh5FBngBBRSWiZj99O1pt6FjMTXplg=",
    })
    void matchesItsVectors(String secret, String fleet, int index, String password, String deviceSecret) {
        assertThat(new BotIdentities(fleet, secret, false).credentials(index))
                .isEqualTo(
                        AsobiCredentials.password(fleet + "-" + index, password).orRegister());
        assertThat(new BotIdentities(fleet, secret, true).credentials(index))
                .isEqualTo(AsobiCredentials.guest(new GuestDevice("asobi-fleet:" + fleet + ":" + index, deviceSecret)));
    }
}
