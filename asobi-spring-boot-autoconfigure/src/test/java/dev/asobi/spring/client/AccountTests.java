package dev.asobi.spring.client;

import static dev.asobi.spring.client.Clients.PASSWORD;
import static dev.asobi.spring.client.Clients.failure;
import static dev.asobi.spring.client.Clients.result;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.SignIn;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.test.ReceivedRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What each account call does to the tokens, the store and the socket of a running application. */
class AccountTests {

    @RegisterExtension
    final Clients clients = new Clients();

    @TempDir
    Path tokens;

    @TempDir
    Path home;

    @Test
    void anUpgradedGuestStaysTheSamePlayerThroughAFullSignIn() {
        AsobiClient client = guest();
        String id = client.playerId();
        assertThat(client.account().signIn()).get().matches((who) -> who.guest() && who.created());
        assertThat(client.account().upgrade("ada", PASSWORD)).isEqualTo(new SignIn(id, "ada", false, false));
        assertThat(client.api().players().get(id).username()).isEqualTo("ada");
        assertThat(requireNonNull(this.tokens.toFile().listFiles()))
                .singleElement()
                .satisfies((file) -> assertThat(file).content().contains("password:ada"));
        this.clients.server().faults().expireAllTokens();
        this.clients.cutAndAwaitReturn(client);
        assertThat(this.clients.server().state().connectedPlayers()).containsExactly(id);
    }

    @Test
    void aLinkedIdentitySignsInToTheSamePlayerUntilUnlinked() {
        AsobiClient client = player();
        AsobiClientFactory factory = this.clients.contextOf(client).getBean(AsobiClientFactory.class);
        AsobiCredentials google = AsobiCredentials.oauth("google", "ada");
        client.account().link("google", "ada");
        assertThat(factory.createHttpOnly(google).playerId()).isEqualTo(client.playerId());
        client.account().unlink("google");
        assertThat(factory.createHttpOnly(google).playerId()).isNotEqualTo(client.playerId());
        assertThat(client.state()).isEqualTo(AsobiState.CONNECTED);
        assertThat(this.clients.server().state().connects()).isEqualTo(1);
    }

    @Test
    void aLogoutHoldsThroughAContextRestartUntilConnect() {
        AsobiClient client = player();
        String id = client.playerId();
        this.clients.server().reset();
        client.account().logOut();
        assertSignedOut(client, "auth.logged_out");
        this.clients.contextOf(client).stop();
        this.clients.contextOf(client).start();
        await().until(() -> client.state() != AsobiState.CONNECTING);
        assertThat(client.status().problem()).contains("logged out");
        assertThat(paths()).containsExactly("/api/v1/auth/logout");
        result(client.connect());
        assertThat(this.clients.server().state().connectedPlayers()).containsExactly(id);
        assertThat(this.tokens).isNotEmptyDirectory();
    }

    @Test
    void anErasedPlayerIsNotRegisteredAgainEvenByConnect() {
        AsobiClient client = player();
        this.clients.server().reset();
        client.account().erase(PASSWORD);
        assertSignedOut(client, "auth.erased");
        assertThat(failure(client.connect()).code()).isEqualTo("auth.erased");
        assertThat(paths()).containsExactly("/api/v1/players/me/erase");
    }

    @Test
    void anErasedGuestIsNotCreatedAgain() {
        AsobiClient client = guest();
        this.clients.server().reset();
        client.account().erase();
        assertSignedOut(client, "auth.erased");
        assertThat(failure(client.connect()).code()).isEqualTo("auth.erased");
        assertThat(paths()).containsExactly("/api/v1/players/me/erase");
    }

    @Test
    void aRefusedEraseChangesNothing() {
        AsobiClient client = player();
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> client.account().erase("wrong-password"))
                .matches((ex) -> ex.code().equals("player.confirmation_failed"));
        assertThat(client.state()).isEqualTo(AsobiState.CONNECTED);
        assertThat(client.api().players().get(client.playerId()).id()).isEqualTo(client.playerId());
        assertThat(this.tokens).isNotEmptyDirectory();
    }

    @Test
    void aForgottenDeviceGivesANewGuestAtTheNextConnect() {
        AsobiClient client = guest();
        String id = client.playerId();
        client.account().forgetGuestDevice();
        assertSignedOut(client, "auth.logged_out");
        assertThat(this.home).isEmptyDirectory();
        result(client.connect());
        assertThat(client.playerId()).isNotEqualTo(id);
        assertThat(this.home.resolve("device.json")).exists();
    }

    @Test
    void aListenerMayLogItsOwnClientOut() {
        AsobiClient client = player();
        CompletableFuture<Void> done = CompletableFuture.runAsync(client.account()::logOut, client.lane());
        result(done);
        assertSignedOut(client, "auth.logged_out");
    }

    @Test
    void aRestartedApplicationConnectsWithItsStoredTokens() {
        String id = guest().playerId();
        this.clients.server().reset();
        assertThat(guest().playerId()).isEqualTo(id);
        assertThat(paths()).isEmpty();
    }

    private AsobiClient player() {
        return this.clients.ready(store());
    }

    private AsobiClient guest() {
        return Clients.awaitReady(this.clients
                .start(List.of(), store(), "asobi.auth.guest.device-file=" + this.home.resolve("device.json"))
                .getBean(AsobiClient.class));
    }

    private String store() {
        return "asobi.token-store.directory=" + this.tokens;
    }

    private void assertSignedOut(AsobiClient client, String code) {
        assertThat(client.state()).isEqualTo(AsobiState.CLOSED);
        assertThat(client.account().signIn()).isEmpty();
        assertThat(this.tokens).isEmptyDirectory();
        await().until(() -> this.clients.server().state().openSockets() == 0);
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> client.api().players().get("anyone"))
                .matches((ex) -> ex.code().equals(code));
    }

    private List<String> paths() {
        return this.clients.server().traffic().requests().stream()
                .map(ReceivedRequest::path)
                .filter((path) -> path.startsWith("/api/"))
                .toList();
    }
}
