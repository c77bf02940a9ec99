package dev.asobi.spring.docs;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import org.springframework.context.annotation.Bean;

/** Quoted by docs/sign-in.md. */
class SignInExamples {

    @Bean
    AsobiCredentialsProvider wardenCredentials(Vault vault) {
        return () ->
                AsobiCredentials.password("warden", vault.read("asobi/warden")).orRegister("The Warden");
    }

    void announce(AsobiClientFactory clients, String password, String playerId) {
        AsobiCredentials credentials =
                AsobiCredentials.password("herald", password).orRegister();
        try (AsobiClient herald = clients.create(credentials)) {
            herald.connect().join();
            herald.chat().direct(playerId, "The tournament begins at noon.").join();
        }
    }

    interface Vault {

        String read(String path);
    }
}
