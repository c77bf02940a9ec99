package com.example.keep;

import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.nio.file.Path;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;

@TestConfiguration(proxyBeanMethods = false)
public class TestKeepApplication {

    public static void main(String[] args) {
        SpringApplication.from(KeepApplication::main)
                .with(TestKeepApplication.class)
                .run(args);
    }

    @Bean
    EmbeddedAsobiServer embeddedServer() {
        return EmbeddedAsobiServer.builder()
                .game(Path.of("src/test/resources/game"))
                .start();
    }

    @Bean
    AsobiConnectionDetails connectionDetails(EmbeddedAsobiServer server) {
        return server::url;
    }
}
