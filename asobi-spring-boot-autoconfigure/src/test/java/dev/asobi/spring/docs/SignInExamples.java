package dev.asobi.spring.docs;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import org.springframework.context.annotation.Bean;

/** Quoted by docs/sign-in.md. */
class SignInExamples {

    @Bean
    AsobiCredentialsProvider wardenCredentials(Vault vault) {
        return () ->
                AsobiCredentials.password("warden", vault.read("asobi/warden")).orRegister("The Warden");
    }

    interface Vault {

        String read(String path);
    }
}
